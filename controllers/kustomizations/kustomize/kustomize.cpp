#include "controllers/kustomizations/kustomize/kustomize.h"

#include "controllers/kustomizations/kustomize/diagnosis.h"
#include "controllers/kustomizations/kustomize/stage.h"
#include "controllers/kustomizations/programs/program.h"

namespace Pilothouse::Flux {
namespace {

constexpr Duration longestBatch = 5s;

QJsonObject withSchema(QJsonObject buildFile, Schema schema, Stage &stage)
{
    if (schema == Schema::Empty) {
        const QString name = u"schema.json"_s;
        stage.write(name, "{\"definitions\":{}}");
        buildFile[u"openapi"] = QJsonObject{{u"path"_s, childPath(stage.path(), name)}};
    }
    return buildFile;
}

ProgramRun buildIn(const Stage &stage, const QString &folder, const BuildOptions &options)
{
    return {.program = options.kustomize,
            .arguments = {u"build"_s, u"."_s, u"--load-restrictor"_s, u"LoadRestrictionsNone"_s},
            .folder = childPath(stage.path(), folder),
            .environment = environmentForGo(),
            .timeout = options.timeout,
            .confinedTo = stage.path()};
}

/// Follows each build of a batch. It is written as kustomize will print it.
QByteArray endMark(qsizetype index)
{
    return "apiVersion: v1\nkind: EndOfBuild\nmetadata:\n  name: end-of-build-" + QByteArray::number(index) + '\n';
}

} // namespace

Result<QByteArray> runKustomize(const Inputs &inputs, Schema schema, const BuildOptions &options, const StopToken &stop)
{
    const QString root = u"source"_s;
    const BuildFile &top = inputs.buildFiles.first();
    Stage stage(inputs.holdsSecrets ? Stage::Place::Memory : Stage::Place::Anywhere);
    stage.add(root, inputs, withSchema(top.fields, schema, stage));
    if (const std::optional<Error> &fault = stage.fault())
        return std::unexpected(*fault);

    const Result<QByteArray> built = runProgram(buildIn(stage, childPath(root, top.folder()), options), stop);
    if (built)
        return *built;
    QString message = built.error().message;
    if (built.error().kind == Error::Kind::Failed && message.contains(u"out of memory"))
        return failureAt(u"kustomize ran out of memory."_s, top.origin.start, Error::Kind::Refused);
    if (built.error().kind == Error::Kind::Failed)
        return std::unexpected(diagnose(message.remove(childPath(stage.path(), root)), inputs));
    if (built.error().kind == Error::Kind::Timeout)
        message += u" If it is only slow, give it longer with --build-timeout."_s;
    return failureAt(message, top.origin.start, Error::Kind::Refused);
}

QByteArrayList runKustomizeOnBatch(const QList<const Inputs *> &builds, Schema schema, const BuildOptions &options,
                                   const StopToken &stop)
{
    Stage stage;
    QJsonArray resources;
    for (qsizetype index = 0; index < builds.size(); ++index) {
        const QString root = u"./%1"_s.arg(index);
        const QString markFile = root + u".yaml"_s;
        const BuildFile &top = builds[index]->buildFiles.first();
        stage.add(root, *builds[index], top.fields);
        stage.write(markFile, endMark(index));
        resources << childPath(root, top.folder()) << markFile;
    }
    const QJsonObject outer{{u"resources"_s, resources}, {u"sortOptions"_s, QJsonObject{{u"order"_s, u"fifo"_s}}}};
    stage.write(u"kustomization.yaml"_s, compactJson(withSchema(outer, schema, stage)));
    ProgramRun run = buildIn(stage, {}, options);
    run.timeout = std::min(run.timeout, longestBatch);
    const Result<QByteArray> built = stage.fault() ? cancelled() : runProgram(run, stop);

    const QByteArray separator = "\n---\n";
    const QByteArray text = separator + built.value_or(QByteArray());
    QByteArrayList outputs;
    for (qsizetype index = 0, start = 0; index < builds.size(); ++index) {
        const QByteArray mark = separator + endMark(index);
        const qsizetype end = text.indexOf(mark, start);
        if (end < 0)
            return {};
        outputs.append(text.sliced(start, end + 1 - start).mid(separator.size()));
        start = end + mark.size() - 1;
    }
    return outputs;
}

} // namespace Pilothouse::Flux
