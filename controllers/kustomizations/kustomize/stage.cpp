#include "controllers/kustomizations/kustomize/stage.h"

#include "core/base/clock.h"

#include <QDirListing>
#include <QStorageInfo>
#include <QTimeZone>

#include <unistd.h>

namespace Pilothouse::Flux {
namespace {

const QString stagePrefix = u"pilothouse-stage-"_s;
/// Twice the longest time that a build may be given.
constexpr Duration abandonedAfter = 10min;

/// Shared memory, since a checkout's plain Secrets are staged too, and should not reach a disk.
QString stagingFolder(Stage::Place place = Stage::Place::Anywhere)
{
    const QString memory = u"/dev/shm"_s;
    // For a TMPDIR that does not exist, Qt's tempPath() is empty, which would mean the current folder.
    const QString chosen = qEnvironmentVariable("TMPDIR");
    if (place == Stage::Place::Memory)
        return QStorageInfo(chosen).fileSystemType() == "tmpfs" ? chosen : memory;
    if (!chosen.isEmpty())
        return chosen;
    return QFileInfo(memory).isWritable() ? memory : QDir::tempPath();
}

Error cannotStage(const QString &cause)
{
    return {Error::Kind::Refused,
            u"Cannot stage the build in %1: %2. TMPDIR names another folder."_s.arg(stagingFolder(), cause)};
}

} // namespace

Stage::Stage(Place place)
    : m_folder(childPath(stagingFolder(place), stagePrefix + u"XXXXXX"_s))
    , m_path(QDir(m_folder.path()).canonicalPath())
{
    if (!m_folder.isValid()) {
        m_fault = cannotStage(m_folder.errorString());
        return;
    }
    // Its input ends when we do. In a session of its own, it gets no signal that is meant for our terminal.
    const QString script = uR"(trap '' HUP INT TERM; read -r nothing; command -p rm -rf -- "$1")"_s;
    m_cleaner.setUnixProcessParameters(QProcess::UnixProcessFlag::UseVFork
                                       | QProcess::UnixProcessFlag::CreateNewSession);
    m_cleaner.start(u"/bin/sh"_s, {u"-c"_s, script, u"pilothouse-cleaner"_s, m_path});
    if (!m_cleaner.waitForStarted())
        m_fault = cannotStage(m_cleaner.errorString());
}

Stage::~Stage()
{
    if (m_folder.isValid())
        m_folder.remove();
    m_cleaner.kill();
    m_cleaner.waitForFinished();
}

void Stage::removeAbandoned()
{
    const QDateTime limit = QDateTime::currentDateTimeUtc() - abandonedAfter;
    for (const auto &entry : QDirListing(stagingFolder(), {stagePrefix + u'*'}, QDirListing::IteratorFlag::DirsOnly)) {
        if (!entry.isSymLink() && entry.fileInfo().ownerId() == getuid() && entry.lastModified(QTimeZone::UTC) < limit)
            QDir(entry.filePath()).removeRecursively();
    }
}

void Stage::add(const QString &folder, const Inputs &inputs, const QJsonObject &top)
{
    for (const auto &[path, file] : inputs.files.asKeyValueRange())
        write(childPath(folder, path), file->bytes().value_or(QByteArray()));
    write(childPath(folder, inputs.buildFiles.first().path), compactJson(top));
}

void Stage::write(const QString &relative, const QByteArray &bytes)
{
    if (m_fault)
        return;
    QFile file(childPath(m_path, relative));
    QDir().mkpath(parentPath(file.fileName()));
    if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered) || file.write(bytes) != bytes.size())
        m_fault = cannotStage(file.errorString());
}

} // namespace Pilothouse::Flux
