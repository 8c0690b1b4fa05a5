#include "app/environment.h"

#include <QDeadlineTimer>
#include <QRegularExpression>

#include <csignal>

namespace Pilothouse {
namespace {

const QByteArray opening = "PILOTHOUSE-ENVIRONMENT-BEGINS";
const QByteArray closing = "PILOTHOUSE-ENVIRONMENT-ENDS";

QString joinedPaths(const QString &first, const QString &second)
{
    QStringList folders = QString(first + u':' + second).split(u':', Qt::SkipEmptyParts);
    folders.removeDuplicates();
    return folders.join(u':');
}

} // namespace

Result<QProcessEnvironment> environmentOfShell(const QString &shell, Duration timeout)
{
    QProcess process;
    process.setStandardInputFile(QProcess::nullDevice());
    process.setStandardErrorFile(QProcess::nullDevice());
    process.setUnixProcessParameters(QProcess::UnixProcessFlag::CreateNewSession);
    // Startup files print banners, so the answer stands between two marks.
    process.start(
        shell, {u"-l"_s, u"-i"_s, u"-c"_s, QString::fromLatin1("printf " + opening + "; env -0; printf " + closing)});

    QByteArray output;
    const QDeadlineTimer deadline(timeout);
    while (!output.contains(closing) && !deadline.hasExpired()
           && process.waitForReadyRead(static_cast<int>(deadline.remainingTime())))
        output += process.readAll();
    if (!output.contains(closing) && process.processId() > 0)
        ::kill(-static_cast<pid_t>(process.processId()), SIGKILL); // With whatever it is waiting for.
    process.kill();
    process.waitForFinished();

    const qsizetype start = output.indexOf(opening);
    const qsizetype end = output.lastIndexOf(closing);
    if (start < 0 || end < start) {
        return failure(Error::Kind::Failed,
                       u"Your login shell, %1, did not answer, so PATH and KUBECONFIG are the launcher's."_s.arg(shell),
                       u"If a credential plugin is not found, name its folder as plugin-path in the settings file."_s);
    }
    QProcessEnvironment environment;
    for (const QString &entry :
         QString::fromUtf8(output.first(end).sliced(start + opening.size())).split(u'\0', Qt::SkipEmptyParts))
        environment.insert(entry.section(u'=', 0, 0), entry.section(u'=', 1));
    return environment;
}

QProcessEnvironment completed(QProcessEnvironment own, const QProcessEnvironment &shell)
{
    static const QRegularExpression wanted(
        uR"(\A(KUBECONFIG|(?i:(https?|no|all)_proxy)|(AWS|AZURE|AAD|CLOUDSDK|GOOGLE|OCI|TELEPORT|CONSUL)_\w+)\z)"_s);
    for (const QString &name : shell.keys()) {
        if (name.contains(wanted) && !own.contains(name))
            own.insert(name, shell.value(name));
    }
    own.insert(u"PATH"_s, joinedPaths(shell.value(u"PATH"_s), own.value(u"PATH"_s)));
    return own;
}

Result<> adoptLoginShell()
{
    return environmentOfShell(qEnvironmentVariable("SHELL", u"/bin/sh"_s))
        .transform([](const QProcessEnvironment &shell) {
            const QProcessEnvironment whole = completed(QProcessEnvironment::systemEnvironment(), shell);
            for (const QString &name : whole.keys())
                qputenv(qPrintable(name), whole.value(name).toUtf8());
        });
}

void prependToPath(const QString &folders)
{
    if (!folders.isEmpty())
        qputenv("PATH", joinedPaths(folders, qEnvironmentVariable("PATH")).toUtf8());
}

} // namespace Pilothouse
