#include "controllers/kustomizations/releases/helm.h"

#include "controllers/kustomizations/programs/program.h"
#include "core/objects/kinds.h"
#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

// Helm keeps a release in one Secret of 1 MiB, gzipped. The largest public charts print about 10 MiB.
constexpr qint64 maxPrintedMebibytes = 32;
constexpr qint64 maxHelmMemoryMebibytes = 2048;
const QString chartFolder = u"chart"_s;

QJsonArray jsonOf(const QList<Manifest> &objects)
{
    QJsonArray list;
    for (const Manifest &object : objects)
        list.append(object.json);
    return list;
}

QList<Manifest> manifestsOf(const QJsonValue &list)
{
    QList<Manifest> objects;
    for (const QJsonValue object : list.toArray())
        objects.emplaceBack(object.toObject());
    return objects;
}

Result<> addPrinted(ChartObjects &objects, const QByteArray &section)
{
    const QString source = QString::fromUtf8(section.left(section.indexOf('\n')));
    const SourceFilePtr file = fileHolding("# " + section, {});
    if (const std::optional<Error> fault = file->parseFault())
        return failure(Error::Kind::Refused, u"What %1 prints cannot be read: %2."_s.arg(source, fault->message));
    const bool isCrdFolder = source.contains(u"/crds/") && !source.contains(u"/templates/");
    for (const Manifest &object : file->manifests()) {
        if (isCrdFolder && object.id.type == crdKind)
            objects.crds.emplaceBack(object.json);
        else if (!isCrdFolder && object.id.type.kind.isEmpty())
            return failure(Error::Kind::Refused, u"%1 prints something that has no kind."_s.arg(source));
        else if (!isCrdFolder)
            objects.templated.emplaceBack(object.json);
    }
    return {};
}

Result<ChartObjects> objectsPrinted(const QByteArray &printed)
{
    const QByteArray heading = "\n---\n# Source: ";
    const QByteArray text = '\n' + printed;
    ChartObjects objects;
    for (qsizetype start = text.indexOf(heading); start >= 0;) {
        start += heading.size();
        const qsizetype end = text.indexOf(heading, start);
        if (const Result<> added = addPrinted(objects, text.mid(start, end < 0 ? end : end + 1 - start)); !added)
            return failure(added.error());
        start = end;
    }
    return objects;
}

} // namespace

ChartObjects ChartObjects::fromBytes(const QByteArray &bytes)
{
    const QJsonDocument json = QJsonDocument::fromJson(bytes);
    return {manifestsOf(json[u"crds"]), manifestsOf(json[u"templated"])};
}

QByteArray ChartObjects::toBytes() const
{
    return compactJson({{u"crds"_s, jsonOf(crds)}, {u"templated"_s, jsonOf(templated)}});
}

QStringList helmArguments(const HelmRelease &release, const Chart &chart, const QStringList &apis,
                          const BuildOptions &options)
{
    QStringList arguments{u"--namespace="_s + release.installation.targetNamespace};
    if (release.installsCrds)
        arguments << u"--include-crds"_s;
    if (!release.runsHooks)
        arguments << u"--no-hooks"_s;
    if (!release.runsTests)
        arguments << u"--skip-tests"_s;
    if (!release.checksValues || chart.schemaLack)
        arguments << u"--skip-schema-validation"_s;
    if (!options.kubeVersion.isEmpty())
        arguments << u"--kube-version="_s + options.kubeVersion;
    if (!apis.isEmpty())
        arguments << u"--api-versions="_s + apis.join(u',');
    return arguments << u"--"_s << release.installation.releaseName;
}

Helm::Helm(ChartPtr chart, const BuildOptions &options)
    : m_chart(std::move(chart))
    , m_options(options)
{
}

Result<ChartObjects> Helm::render(const QStringList &arguments, const QJsonObject &values, const StopToken &stop)
{
    if (m_options.helm.isEmpty())
        return failure(Error::Kind::NotInstalled, u"helm was not found. Install version 4, or add --no-charts."_s);
    if (!m_stage) {
        m_stage.emplace();
        for (const auto &[path, file] : m_chart->files.asKeyValueRange())
            m_stage->write(childPath(chartFolder, path), file->bytes().value_or(QByteArray()));
        for (const auto &[path, bytes] : m_chart->schemaFiles.asKeyValueRange())
            m_stage->write(path, bytes);
    }
    if (const std::optional<Error> &fault = m_stage->fault())
        return failure(*fault);

    QProcessEnvironment environment = environmentForGo();
    environment.insert(u"HOME"_s, m_stage->path());
    const ProgramRun run{.program = m_options.helm,
                         .arguments = QStringList{u"template"_s, u"--values=-"_s} + arguments << u"./"_s + chartFolder,
                         .folder = m_stage->path(),
                         .environment = environment,
                         .timeout = m_options.timeout,
                         .confinedTo = m_stage->path(),
                         .input = compactJson(values),
                         .maxOutputMebibytes = maxPrintedMebibytes,
                         .maxMemoryMebibytes = maxHelmMemoryMebibytes};
    Result<QByteArray> printed = runProgram(run, stop);
    if (failedWith(printed, Error::Kind::Timeout))
        printed.error().message += u" If the chart is only slow, give it longer with --build-timeout."_s;
    static const QRegularExpression exhausted(u"fatal error: .*(out of memory|cannot allocate|stack overflow)"_s);
    if (failedWith(printed, Error::Kind::Failed) && printed.error().message.contains(exhausted))
        return failure(Error::Kind::Refused,
                       u"helm needed more than %L1 MiB of memory, and was stopped."_s.arg(maxHelmMemoryMebibytes));
    return printed.and_then(objectsPrinted);
}

} // namespace Pilothouse::Flux
