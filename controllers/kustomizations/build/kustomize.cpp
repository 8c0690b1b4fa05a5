#include "controllers/kustomizations/build/kustomize.h"

#include "controllers/kustomizations/build/diagnosis.h"
#include "controllers/kustomizations/source/program.h"

#include <QCoreApplication>
#include <QDirListing>
#include <QStandardPaths>
#include <QTemporaryDir>

#include <unistd.h>

namespace Pilothouse::Flux {
namespace {

const QString stagePrefix = u"pilothouse-stage-"_s;
/// Twice the longest time that a build may be given.
constexpr Duration abandonedAfter = 10min;

Checked<void> write(const QString &path, const QByteArray &bytes)
{
    QFile file(path);
    if (!QDir().mkpath(parentPath(path)) || !file.open(QIODevice::WriteOnly | QIODevice::Unbuffered)
        || file.write(bytes) != bytes.size())
        return problem(u"Cannot stage the build in %1: %2."_s.arg(QDir::tempPath(), file.errorString()));
    return {};
}

QProcessEnvironment environmentFor(const Inputs &inputs)
{
    // A remote base needs git and its credentials. Otherwise there is no PATH, so nothing else can be started.
    QProcessEnvironment environment;
    if (inputs.hasRemoteBase)
        environment = QProcessEnvironment::systemEnvironment();
    environment.remove(u"KUSTOMIZE_ENABLE_MANAGEDBY_LABEL"_s);
    // Most builds end before collecting garbage would pay, and each has a core to itself.
    environment.insert(u"GOGC"_s, u"off"_s);
    environment.insert(u"GOMEMLIMIT"_s, u"512MiB"_s);
    environment.insert(u"GOMAXPROCS"_s, u"1"_s);
    return environment;
}

} // namespace

Checked<QByteArray> runKustomize(const Inputs &inputs, Schema schema, const BuildOptions &options,
                                 const StopToken &stop)
{
    const QTemporaryDir stage(QDir::temp().filePath(stagePrefix + u"XXXXXX"_s));
    if (!stage.isValid())
        return problem(u"Cannot stage the build in %1: %2."_s.arg(QDir::tempPath(), stage.errorString()));
    const QString root = QDir(stage.path()).canonicalPath() + u"/source"_s;

    BuildFile top = inputs.buildFiles.first();
    QMap<QString, QByteArray> contents;
    if (schema == Schema::Empty) {
        const QString path = stage.filePath(u"schema.json"_s);
        top.fields[u"openapi"] = QJsonObject{{u"path"_s, path}};
        contents.insert(path, "{\"definitions\":{}}");
    }
    for (const auto &[path, file] : inputs.files.asKeyValueRange())
        contents.insert(childPath(root, path), file->bytes().value_or(QByteArray()));
    contents.insert(childPath(root, top.path), compactJson(top.fields));
    for (const auto &[path, bytes] : contents.asKeyValueRange()) {
        if (const Checked<void> written = write(path, bytes); !written)
            return std::unexpected(written.error());
    }

    const QStringList arguments{u"build"_s, u"."_s, u"--load-restrictor"_s, u"LoadRestrictionsNone"_s};
    ProgramRun run{options.kustomize, arguments, childPath(root, top.folder()), environmentFor(inputs),
                   options.timeout};
    // The walk has refused every escape that it knows of. This stops any that it does not.
    run.confinedTo = inputs.hasRemoteBase ? QString() : stage.path();
    const Result<QByteArray> built = runProgram(run, stop);
    if (built)
        return *built;
    QString message = built.error().message;
    if (built.error().kind == Error::Kind::Failed)
        return std::unexpected(diagnose(message.remove(root), inputs));
    if (built.error().kind == Error::Kind::Timeout)
        message += u" If it is only slow, give it longer with --build-timeout."_s;
    return problem(message, top.origin.start);
}

void removeAbandonedStages()
{
    const QDateTime limit = QDateTime::currentDateTimeUtc() - abandonedAfter;
    for (const auto &entry : QDirListing(QDir::tempPath(), {stagePrefix + u'*'}, QDirListing::IteratorFlag::DirsOnly)) {
        if (!entry.isSymLink() && entry.fileInfo().ownerId() == getuid() && entry.lastModified(QTimeZone::UTC) < limit)
            QDir(entry.filePath()).removeRecursively();
    }
}

QString findKustomize()
{
    const QString name = u"kustomize"_s;
    const QString shipped = QStandardPaths::findExecutable(name, {QCoreApplication::applicationDirPath()});
    return shipped.isEmpty() ? QStandardPaths::findExecutable(name) : shipped;
}

} // namespace Pilothouse::Flux
