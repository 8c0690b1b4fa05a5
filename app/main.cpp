#include "app/application.h"
#include "app/cli/commands.h"
#include "app/environment.h"
#include "app/features.h"
#include "app/interruption.h"
#include "app/openwindow.h"
#include "app/settings.h"

#include <span>

using namespace Pilothouse;

namespace {

bool hasDisplay()
{
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")
           || !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

/// Gives what the window should warn of.
Result<> prepareEnvironment(const Invocation &invocation)
{
    const bool isFromLauncher =
        invocation.command == Command::Window && invocation.screenshot.isEmpty() && !hasTerminal();
    Result<> adopted = isFromLauncher ? adoptLoginShell() : Result<>();
    const Settings settings = Settings::load(Settings::defaultPath()).value_or(Settings());
    prependToPath(tunedPluginPath(invocation.tuning(settings.options).value_or(TunableValues())));
    return adopted;
}

Task<> runAndQuit(Invocation invocation, Result<> environment, StopToken interrupted)
{
    Result<Exit> result;
    if (invocation.command == Command::Window)
        result = co_await openWindow(invocation, environment, interrupted);
    else
        result = co_await runCommand(invocation, interrupted);
    const int status = exitStatusFor(result);
    QMetaObject::invokeMethod(qApp, [status] { QCoreApplication::exit(status); }, Qt::QueuedConnection);
}

} // namespace

int main(int argc, char **argv)
{
    QCoreApplication::setApplicationName(u"pilothouse"_s);
    QCoreApplication::setApplicationVersion(QStringLiteral(PILOTHOUSE_VERSION));

    QStringList arguments;
    for (const char *argument : std::span(argv, argc))
        arguments.append(QString::fromUtf8(argument));
    const Result<Invocation> invocation = Invocation::parse(arguments);
    if (!invocation)
        return exitStatusFor(failure(invocation.error()));
    if (invocation->command == Command::Help || invocation->command == Command::Version) {
        print(invocation->command == Command::Help ? helpText() : u"pilothouse " PILOTHOUSE_VERSION ""_s);
        return 0;
    }
    if (invocation->command == Command::Window && invocation->screenshot.isEmpty() && !hasDisplay()) {
        return exitStatusFor(failure(Error::Kind::BadInput, u"There is no display to open the window on."_s,
                                     u"Set DISPLAY, or use a command such as status. See pilothouse --help."_s));
    }

    const Result<> environment = prepareEnvironment(*invocation);
    const auto application = makeApplication(*invocation);
    // Handing a Lease back takes a request. Whatever only reads has nothing to finish.
    const Interruption interruption(invocation->writes() || invocation->command == Command::Window ? 10s : 1s);
    Scope scope;
    scope.stopOn(&interruption, &Interruption::requested);
    runAndQuit(*invocation, environment, scope.token());
    return QCoreApplication::exec();
}
