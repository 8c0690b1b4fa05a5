#include "app/application.h"
#include "app/commandline.h"
#include "app/environment.h"
#include "app/features/features.h"
#include "app/interruption.h"
#include "app/logging.h"
#include "core/settings/tuning.h"

#include <span>

using namespace Pilothouse;

namespace {

bool hasDisplay()
{
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")
           || !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

void prepareEnvironment(Invocation &invocation, bool isFromLauncher)
{
    if (const Result<> adopted = isFromLauncher ? adoptLoginShell() : Result<>(); !adopted)
        invocation.warnings.append(adopted.error().text());
    const Settings settings = Settings::load(Settings::defaultPath(), tunables()).value_or(Settings());
    prependToPath(tunedPluginPath(tuned(tunables(), invocation.flags, settings.options).value_or(TunableValues())));
}

Task<> runAndQuit(CommandLine line, StopToken interrupted)
{
    const int status = exitStatusFor(co_await line.job.run(line.invocation, interrupted));
    QMetaObject::invokeMethod(qApp, [status] { QCoreApplication::exit(status); }, Qt::QueuedConnection);
}

} // namespace

int main(int argc, char **argv)
{
    QCoreApplication::setApplicationName(u"pilothouse"_s);
    QCoreApplication::setApplicationVersion(QStringLiteral(PILOTHOUSE_VERSION));
    QStringList words;
    for (const char *word : std::span(argv, argc))
        words.append(QString::fromUtf8(word));

    Result<CommandLine> line = CommandLine::parse(words);
    if (!line)
        return exitStatusFor(failure(line.error()));
    if (!line->answer.isEmpty()) {
        print(line->answer);
        return 0;
    }
    const bool opensWindow = line->job.display == Job::Display::Screen;
    if (opensWindow && !hasDisplay()) {
        return exitStatusFor(failure(Error::Kind::BadInput, u"There is no display to open the window on."_s,
                                     u"Set DISPLAY, or use a command such as status. See pilothouse --help."_s));
    }

    // A command that only reads leaves no log behind, and has nothing to finish when it is interrupted.
    const bool mayWrite = opensWindow || line->invocation.writes;
    prepareEnvironment(line->invocation, opensWindow && !hasTerminal());
    startLogging(mayWrite ? logFileIn(stateFolder()) : QString(), line->invocation.isVerbose);
    const auto application = makeApplication(line->job.display);
    const Interruption interruption(mayWrite ? 10s : 1s);
    Scope scope;
    scope.stopOn(&interruption, &Interruption::requested);
    runAndQuit(*line, scope.token());
    return QCoreApplication::exec();
}
