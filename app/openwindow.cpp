#include "app/openwindow.h"

#include "app/userworkspace.h"
#include "ui/window/windows.h"

#include <QFileInfo>
#include <QGuiApplication>
#include <QImageWriter>
#include <QLayout>

namespace Pilothouse {
namespace {

Task<Result<Exit>> saveScreenshot(MainWindow &window, QString path, StopToken stop)
{
    // The offscreen platform warns of every size constraint that it is told about.
    window.layout()->setSizeConstraint(QLayout::SetNoConstraint);
    window.show();
    // Twice in a row, so that whatever the last change set off has been laid out too.
    for (int settledChecks = 0; settledChecks < 2; settledChecks = window.isSettled() ? settledChecks + 1 : 0) {
        if (!co_await sleepFor(Clock::system(), 10ms, stop))
            co_return cancelled();
    }
    QImageWriter writer(path, QFileInfo(path).suffix().isEmpty() ? "png" : "");
    if (!writer.write(window.grab().toImage()))
        co_return failure(Error::Kind::BadInput, u"Cannot save %1: %2."_s.arg(path, writer.errorString()));
    co_return window.outcome().transform([] { return Exit::Success; });
}

/// Those of every context and cluster, since the window may come to open any.
Result<> checkOwnOptions(const Invocation &invocation, const Settings &settings)
{
    QList<TunableValues> all;
    for (const ContextOptions &entry : settings.contexts)
        all.append(entry.options);
    for (const ClusterOptions &entry : settings.clusters)
        all.append(entry.options);
    for (const TunableValues &options : std::as_const(all)) {
        if (const Result<TunableValues> own = invocation.tuning(options); !own)
            return failure(own.error());
    }
    return {};
}

} // namespace

Task<Result<Exit>> openWindow(Invocation invocation, Result<> environment, StopToken interrupted)
{
    // Settings that cannot be read must not keep anyone out of their cluster. The defaults are the safe side.
    const Result<Settings> settings = Settings::load(Settings::defaultPath());
    const Settings stored = settings.value_or(Settings());
    const Result<TunableValues> tuning =
        checkOwnOptions(invocation, stored).and_then([&] { return invocation.tuning(stored.options); });
    if (!tuning)
        co_return failure(tuning.error());
    const auto kubeconfig = KubeconfigSource::locate(invocation.kubeconfig, QProcessEnvironment::systemEnvironment());
    UserWorkspace workspace({kubeconfig, Settings::defaultPath(), stateFolder()}, stored, invocation.flags,
                            invocation.buildOptions(*tuning));

    const MainWindow::Start start{invocation.context, invocation.namespaceName, invocation.view, invocation.repository,
                                  invocation.base};
    const Result<> prepared = settings ? environment : failure(settings.error());
    const QString warning =
        (prepared ? stored.warnings : stored.warnings + QStringList{prepared.error().text()}).join(u'\n');
    if (!invocation.screenshot.isEmpty()) {
        MainWindow window(workspace, start);
        if (!warning.isEmpty())
            window.warn(warning);
        co_return co_await saveScreenshot(window, invocation.screenshot, interrupted);
    }

    Windows windows(workspace);
    if (MainWindow &first = windows.resume(start); !warning.isEmpty())
        first.warn(warning);
    const auto haveAllClosed = [&windows] { return windows.all().isEmpty(); };
    if (!co_await until(&windows, &Windows::changed, haveAllClosed, interrupted)) {
        for (MainWindow *window : windows.all())
            window->close();
        co_await until(&windows, &Windows::changed, haveAllClosed, {});
    }
    co_return Exit::Success;
}

} // namespace Pilothouse
