#pragma once

#include "tests/support/testing.h"

#include <QDirListing>
#include <QProcess>
#include <QTemporaryDir>

#include <csignal>
#include <sys/resource.h>

/// The built program, for a user whose home holds the file "kubeconfig".
class Program
{
public:
    struct Options
    {
        QStringList environment;
        /// The kernel kills it when a file grows past this. Each write is journalled before and after it is sent, so
        /// this picks the moment of its death exactly.
        rlim_t fileSizeLimit;
    };

    Program(const QTemporaryDir &home, const QString &arguments, const Options &options = {{}, RLIM_INFINITY})
    {
        m_process.setEnvironment(
            QStringList{"HOME=" + home.path(), "LC_ALL=C.UTF-8", "KUBECONFIG=" + home.filePath("kubeconfig")}
            + options.environment);
        if (options.fileSizeLimit != RLIM_INFINITY)
            discardLogIn(home);
        m_process.setProcessChannelMode(QProcess::MergedChannels);
        m_process.setChildProcessModifier([limit = options.fileSizeLimit] {
            const rlimit size{limit, limit};
            const rlimit none{0, 0};
            setrlimit(RLIMIT_FSIZE, &size);
            setrlimit(RLIMIT_CORE, &none);
        });
        m_process.start(PILOTHOUSE_PROGRAM, QProcess::splitCommand(arguments));
        m_process.closeWriteChannel();
    }

    QString printed() { return m_printed += m_process.readAll(); }
    void terminate() { m_process.terminate(); }
    void send(int signal) { ::kill(static_cast<pid_t>(m_process.processId()), signal); }
    void kill() { m_process.kill(); }

    /// Waits for its end. Its exit status, or "killed" or "hung", and then all that it printed.
    QString outcome()
    {
        if (!QTest::qWaitFor([this] { return m_process.state() == QProcess::NotRunning; }, 2 * waitLimit))
            return "hung " + printed();
        const bool wasKilled = m_process.exitStatus() == QProcess::CrashExit;
        return (wasKilled ? "killed" : QString::number(m_process.exitCode())) + " " + printed();
    }

private:
    /// Otherwise the log would reach the limit before the journal does.
    static void discardLogIn(const QTemporaryDir &home)
    {
        const QString log = home.filePath(".local/state/pilothouse/pilothouse.log");
        QDir().mkpath(QFileInfo(log).path());
        QFile::remove(log);
        QFile::link(QProcess::nullDevice(), log);
    }

    QProcess m_process;
    QString m_printed;
};

/// Empty if \a outcome has that status and holds \a part; else all of it.
inline QString surpriseIn(const QString &outcome, const QString &status, const QString &part)
{
    return outcome.startsWith(status + ' ') && outcome.contains(part) ? QString() : outcome;
}

#define VERIFY_OUTCOME(outcome, status, part)                                                                          \
    do {                                                                                                               \
        const QString surprise = surpriseIn(outcome, #status, part);                                                   \
        QVERIFY2(surprise.isEmpty(), qPrintable(surprise));                                                            \
    } while (false)

/// The contents of every file that the program has left there.
inline QString everythingUnder(const QTemporaryDir &home)
{
    using enum QDirListing::IteratorFlag;
    QString all;
    for (const auto &entry : QDirListing(home.path(), Recursive | IncludeHidden | FilesOnly))
        all += contentsOf(entry.filePath());
    return all;
}
