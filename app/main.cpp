#include "app/cli/commands.h"
#include "app/environment.h"
#include "app/features.h"
#include "app/interruption.h"
#include "app/openwindow.h"
#include "app/settings.h"

#include <QApplication>
#include <QSslConfiguration>

#include <array>
#include <span>

using namespace Pilothouse;

namespace {

bool hasDisplay()
{
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")
           || !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

/// Commands that only print text load no GUI at all, and those that only draw a file need no display.
std::unique_ptr<QCoreApplication> makeApplication(const Invocation &invocation)
{
    const bool drawsFile = !invocation.screenshot.isEmpty() || invocation.output == OutputFormat::Svg
                           || invocation.output == OutputFormat::Png;
    // Qt is given arguments of its own, so that it does not act on ours. They must outlive the application.
    static std::array<std::string, 3> words{"pilothouse", "-platform", "offscreen"};
    static std::array<char *, 4> argv{words[0].data(), words[1].data(), words[2].data(), nullptr};
    static int argc = drawsFile ? 3 : 1;
    if (invocation.command != Command::Window && !drawsFile)
        return std::make_unique<QCoreApplication>(argc, argv.data());

    auto application = std::make_unique<QApplication>(argc, argv.data());
    // Qt's first use of TLS reads every CA of the system, which can go on while the fonts load.
    QThreadPool::globalInstance()->start([] { std::ignore = QSslConfiguration::defaultConfiguration(); });
    QApplication::setQuitOnLastWindowClosed(false);
    QApplication::setDesktopFileName(u"pilothouse"_s);
    loadBundledFonts();
    return application;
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
    const Interruption interruption;
    Scope scope;
    scope.stopOn(&interruption, &Interruption::requested);
    runAndQuit(*invocation, environment, scope.token());
    return QCoreApplication::exec();
}
