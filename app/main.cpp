#include "app/cli/commands.h"
#include "app/interruption.h"
#include "app/openwindow.h"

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
    loadBundledFonts();
    return application;
}

Task<> runAndQuit(Invocation invocation, StopToken interrupted)
{
    Result<Exit> result;
    if (invocation.command == Command::Window)
        result = co_await openWindow(invocation, interrupted);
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

    const auto application = makeApplication(*invocation);
    const Interruption interruption;
    Scope scope;
    scope.stopOn(&interruption, &Interruption::requested);
    runAndQuit(*invocation, scope.token());
    return QCoreApplication::exec();
}
