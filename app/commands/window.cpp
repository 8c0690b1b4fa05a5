#include "app/commands/commands.h"

#include "app/cli/checkout.h"
#include "app/features/consolepages.h"
#include "app/features/features.h"
#include "core/settings/tuning.h"
#include "ui/pages/resources/resourcespage.h"
#include "ui/shell/windows.h"

#include <QFileInfo>
#include <QGuiApplication>
#include <QImageWriter>
#include <QLayout>

namespace Pilothouse {
namespace {

const Flag viewFlag{u"view"_s, u"NAME"_s, u"Open on a controller's page, checkout, overview or activity"_s};
const Flag screenshotFlag{u"screenshot"_s, u"FILE"_s, u"Save a picture of the window once it has loaded, and exit"_s};

struct WindowOptions
{
    CheckoutOptions checkout;
    QString base;
    QString view;
    QString screenshot;
};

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
        if (const Result<TunableValues> own = tuned(tunables(), invocation.flags, options); !own)
            return failure(own.error());
    }
    return {};
}

Task<Result<Exit>> openWindow(WindowOptions options, Invocation invocation, StopToken interrupted)
{
    // Settings that cannot be read must not keep anyone out of their cluster. The defaults are the safe side.
    const Result<Settings> settings = Settings::load(Settings::defaultPath(), tunables());
    const Settings stored = settings.value_or(Settings());
    if (const Result<> checked = checkOwnOptions(invocation, stored); !checked)
        co_return failure(checked.error());
    const Result<TunableValues> general = tuned(tunables(), invocation.flags, stored.options);
    if (!general)
        co_return failure(general.error());
    const QStringList warnings =
        (settings ? stored.warnings : QStringList{settings.error().text()}) + invocation.warnings;

    const auto kubeconfig = KubeconfigSource::locate(invocation.kubeconfig, QProcessEnvironment::systemEnvironment());
    Workspace workspace({kubeconfig, Settings::defaultPath(), stateFolder()}, stored, tunables(), invocation.flags);
    const Flux::BuildOptions build = options.checkout.buildOptions(*general);
    const WindowStart start{invocation.context, invocation.namespaceName, options.view, options.checkout.target,
                            options.base};
    auto pages = std::make_unique<ConsolePages>(workspace, build, start);

    if (!options.screenshot.isEmpty()) {
        MainWindow window(workspace, std::move(pages), start.place());
        if (!warnings.isEmpty())
            window.warn(warnings.join(u'\n'));
        co_return co_await saveScreenshot(window, options.screenshot, interrupted);
    }

    Windows windows(workspace, [&] { return std::make_unique<ConsolePages>(workspace, build); });
    if (MainWindow &first = windows.resume(std::move(pages), start.place()); !warnings.isEmpty())
        first.warn(warnings.join(u'\n'));
    const auto haveAllClosed = [&windows] { return windows.all().isEmpty(); };
    if (!co_await until(&windows, &Windows::changed, haveAllClosed, interrupted)) {
        for (MainWindow *window : windows.all())
            window->close();
        co_await until(&windows, &Windows::changed, haveAllClosed, {});
    }
    co_return Exit::Success;
}

Result<Job> prepareWindow(const Arguments &arguments, const Invocation & /*invocation*/)
{
    if (!arguments.operands().isEmpty())
        return arguments.wrongOperands();
    const Result<CheckoutOptions> checkout = CheckoutOptions::fromRepoFlag(arguments);
    if (!checkout)
        return failure(checkout.error());
    const WindowOptions options{*checkout, arguments.value(baseFlag), arguments.value(viewFlag),
                                arguments.value(screenshotFlag)};
    if (arguments.has(viewFlag) && !options.view.startsWith(ResourcesPage::name + u'/')) {
        if (const Result<> known = requireOneOf(options.view, ConsolePages::names(), u"a view"_s); !known)
            return failure(known.error());
    }
    return Job{std::bind_front(openWindow, options),
               options.screenshot.isEmpty() ? Job::Display::Screen : Job::Display::Offscreen};
}

} // namespace

Command windowCommand()
{
    return {{},
            {},
            u"Open the window"_s,
            QList{viewFlag, screenshotFlag, repoFlag, baseFlag} + CheckoutOptions::flags(),
            prepareWindow};
}

} // namespace Pilothouse
