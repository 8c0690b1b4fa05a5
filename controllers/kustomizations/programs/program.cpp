#include "controllers/kustomizations/programs/program.h"

#include "core/base/log.h"
#include "core/base/text.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QFileInfo>
#include <QProcess>
#include <QScopeGuard>
#include <QStandardPaths>

#include <QTimeZone>
#include <csignal>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace Pilothouse::Flux {
namespace {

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
    syscall(SYS_landlock_restrict_self, rules, 0);
}

void forbidSockets()
{
    std::array<sock_filter, 4> steps{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 1),
                                      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
                                      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
    const sock_fprog filter{steps.size(), steps.data()};
    // Without the flag, older kernels would slow the program down against an attack that is not ours to fear.
    syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter);
}

/// Runs between vfork and exec, so it must not allocate.
void restrainChild(const QByteArrayList &readable, rlim_t maxFileSize, rlim_t maxMemory)
{
    if (!readable.isEmpty()) {
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        allowReadingOnly(readable);
        forbidSockets();
    }
    if (const rlimit size{maxFileSize, maxFileSize}; maxFileSize > 0)
        setrlimit(RLIMIT_FSIZE, &size);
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
    QByteArrayList readable;
    if (!run.confinedTo.isEmpty())
        readable = {QFile::encodeName(run.confinedTo),
                    QFile::encodeName(QFileInfo(run.program).canonicalPath()),
                    "/usr",
                    "/lib",
                    "/lib64",
                    "/bin"};
    process.setChildProcessModifier([&] { restrainChild(readable, run.maxFileSize, run.maxMemoryMebibytes << 20); });
    // Its own session: it cannot ask on the terminal, and whatever it starts can be ended with it.
    process.setUnixProcessParameters(QProcess::UnixProcessFlag::UseVFork | QProcess::UnixProcessFlag::CreateNewSession);
    process.start(run.program, run.arguments);
    if (!process.waitForStarted())
        return failure(Error::Kind::NotInstalled, u"%1 was not found or cannot be run."_s.arg(
                                                      name.isEmpty() ? u"kustomize, helm or sops"_s : run.program));
    process.write(run.input);
    process.closeWriteChannel();

    const QDeadlineTimer deadline(run.timeout);
    const auto isFlooding = [&] { return process.bytesAvailable() > run.maxOutputMebibytes << 20; };
    bool isLate = false;
    while (!process.waitForFinished(stopCheckMilliseconds) && process.state() != QProcess::NotRunning) {
        isLate = deadline.hasExpired();
        if (stop.stop_requested() || isLate || isFlooding())
            kill(-static_cast<pid_t>(process.processId()), SIGKILL);
    }
    if (stop.stop_requested())
        return cancelled();
    if (isFlooding()) {
        const QString message = u"%1 printed more than %2 MiB, and was stopped."_s;
        return failure(Error::Kind::Refused, message.arg(name).arg(run.maxOutputMebibytes));
    }
    if (isLate) {
        const QString message = u"%1 did not finish within %2, and was stopped."_s;
        return failure(Error::Kind::Timeout, message.arg(name, shortDuration(run.timeout)));
    }
    if (process.exitStatus() != QProcess::NormalExit)
        return failure(Error::Kind::Refused, u"%1 was killed by signal %2."_s.arg(name).arg(process.exitCode()));
    if (process.exitCode() != 0)
        return failure(Error::Kind::Failed, QString::fromUtf8(process.readAllStandardError()).trimmed());
    return process.readAllStandardOutput();
}

QString findProgram(const QString &name)
{
    const QString shipped = QStandardPaths::findExecutable(name, {QCoreApplication::applicationDirPath()});
    return shipped.isEmpty() ? QStandardPaths::findExecutable(name) : shipped;
}

QString identityOfProgram(const QString &path)
{
    const QFileInfo program(path);
    return u"%1 %2"_s.arg(program.size()).arg(program.lastModified(QTimeZone::UTC).toMSecsSinceEpoch());
}

QProcessEnvironment environmentForGo()
{
    QProcessEnvironment environment;
    environment.insert(u"GOGC"_s, u"400"_s);
    environment.insert(u"GOMEMLIMIT"_s, u"512MiB"_s);
    environment.insert(u"GOMAXPROCS"_s, u"1"_s);
    return environment;
}

} // namespace Pilothouse::Flux
