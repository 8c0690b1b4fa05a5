#include "controllers/kustomizations/programs/program.h"

#include "core/base/log.h"
#include "core/base/text.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QFileInfo>
#include <QProcess>
#include <QScopeGuard>

#include <csignal>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace Pilothouse::Flux {
namespace {

constexpr qint64 maxOutput = qint64(256) << 20;
constexpr rlim_t maxMemory = rlim_t(4) << 30;
constexpr int stopCheckMilliseconds = 20;

void allowReadingOnly(const QByteArrayList &paths)
{
    landlock_ruleset_attr handled = {};
    handled.handled_access_fs = LANDLOCK_ACCESS_FS_READ_FILE;
    const int rules = static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0));
    if (rules < 0)
        return;
    for (const QByteArray &path : paths) {
        const landlock_path_beneath_attr rule{LANDLOCK_ACCESS_FS_READ_FILE, open(path.constData(), O_PATH | O_CLOEXEC)};
        syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    }
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    syscall(SYS_landlock_restrict_self, rules, 0);
}

/// Runs between vfork and exec, so it must not allocate.
void restrainChild(const QByteArrayList &readable)
{
    if (!readable.isEmpty())
        allowReadingOnly(readable);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit memory{maxMemory, maxMemory};
    setrlimit(RLIMIT_DATA, &memory);
}

} // namespace

Result<QByteArray> runProgram(const ProgramRun &run, const StopToken &stop)
{
    const QString name = QFileInfo(run.program).fileName();
    QElapsedTimer age;
    age.start();
    const auto log = qScopeGuard([&] { qCDebug(programLog).noquote() << name << "ran for" << age.elapsed() << "ms"; });
    QProcess process;
    process.setWorkingDirectory(run.folder);
    process.setProcessEnvironment(run.environment);
    process.setStandardInputFile(QProcess::nullDevice());
    QByteArrayList readable;
    if (!run.confinedTo.isEmpty())
        readable = {QFile::encodeName(run.confinedTo),
                    QFile::encodeName(QFileInfo(run.program).canonicalPath()),
                    "/usr",
                    "/lib",
                    "/lib64",
                    "/bin"};
    process.setChildProcessModifier([&readable] { restrainChild(readable); });
    // Its own session: it cannot ask on the terminal, and whatever it starts can be ended with it.
    process.setUnixProcessParameters(QProcess::UnixProcessFlag::UseVFork | QProcess::UnixProcessFlag::CreateNewSession);
    process.start(run.program, run.arguments);
    if (!process.waitForStarted())
        return failure(Error::Kind::NotInstalled, u"%1 was not found or cannot be run."_s.arg(run.program));

    const QDeadlineTimer deadline(run.timeout);
    while (!process.waitForFinished(stopCheckMilliseconds) && process.state() != QProcess::NotRunning) {
        const bool isFlooding = process.bytesAvailable() > maxOutput;
        if (!stop.stop_requested() && !deadline.hasExpired() && !isFlooding)
            continue;
        kill(-static_cast<pid_t>(process.processId()), SIGKILL);
        process.waitForFinished();
        if (stop.stop_requested())
            return cancelled();
        if (isFlooding)
            return failure(Error::Kind::Refused, u"%1 printed more than 256 MiB, and was stopped."_s.arg(name));
        return failure(Error::Kind::Timeout,
                       u"%1 did not finish within %2, and was stopped."_s.arg(name, shortDuration(run.timeout)));
    }
    if (process.exitStatus() != QProcess::NormalExit)
        return failure(Error::Kind::Refused, u"%1 was killed by signal %2."_s.arg(name).arg(process.exitCode()));
    if (process.exitCode() != 0)
        return failure(Error::Kind::Failed, QString::fromUtf8(process.readAllStandardError()).trimmed());
    return process.readAllStandardOutput();
}

} // namespace Pilothouse::Flux
