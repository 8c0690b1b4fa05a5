#include "app/cli/commands.h"

#include "app/cli/checkout.h"
#include "app/cli/local.h"
#include "app/kmsfeature.h"
#include "app/settings.h"
#include "core/runtime/journal.h"

namespace Pilothouse {
namespace {

Result<ContextConfig> contextFor(const Invocation &invocation)
{
    const auto kubeconfig =
        Kubeconfig::load(KubeconfigSource::locate(invocation.kubeconfig, QProcessEnvironment::systemEnvironment()));
    if (!kubeconfig)
        return failure(kubeconfig.error());
    // Without the bad file, another file's context of the same name, or its current one, would take the writes.
    if (invocation.writes() && !kubeconfig->faults.isEmpty()) {
        return failure(Error::Kind::BadInput, kubeconfig->faults.join(u'\n'),
                       u"Nothing is written while a kubeconfig cannot be read. Correct it, or use --kubeconfig."_s);
    }
    Result<ContextConfig> config = ContextConfig::resolve(*kubeconfig, invocation.context);
    if (config) {
        for (const QString &fault : kubeconfig->faults)
            tell(u"pilothouse: Not loaded: "_s + fault);
    }
    return config;
}

auto commandFor(const Invocation &invocation)
{
    switch (invocation.command) {
    case Command::Plan:
        return invocation.local.isOn ? localCommand : planCommand;
    case Command::Reconcile:
        return invocation.local.isOn ? localCommand : reconcileCommand;
    case Command::Run:
        return automaticCommand;
    case Command::Graph:
        return graphCommand;
    case Command::Why:
        return whyCommand;
    default:
        return statusCommand;
    }
}

Task<Result<Exit>> runOnCheckout(Invocation invocation, TunableValues tuning, StopToken stop)
{
    if (invocation.command == Command::Render)
        co_return co_await renderCommand(invocation, tuning, stop);
    if (invocation.command == Command::Diff)
        co_return co_await diffCommand(invocation, tuning, stop);
    const Result<Flux::Report> report = co_await renderCheckout(invocation, tuning, stop);
    if (!report)
        co_return failure(report.error());
    if (invocation.command == Command::Why)
        co_return printCauses(*report, invocation, u"render "_s + invocation.repository.entry);
    co_return co_await printGraph(*report, invocation, stop);
}

/// With no window to ask in, an approval that was stored for no cluster is confirmed by giving it once more.
void storeConfirmations(const TunableValues &flags, const Settings &settings, const ContextConfig &config)
{
    const TunableValues confirmations = confirmationsIn(flags, settings.optionsFor(config));
    for (const QString &name : confirmations.keys()) {
        const QString value = confirmations.value(name);
        const Result<> stored = Settings::update(
            Settings::defaultPath(), [&](Settings &latest) { latest.approve(ClusterKey::of(config), name, value); });
        tell(stored ? u"--%1 %2 is now stored for this cluster."_s.arg(name, value) : stored.error().text());
    }
}

} // namespace

Task<Result<Exit>> runCommand(Invocation invocation, StopToken stop)
{
    const auto tune = [&invocation](const Settings &stored) { return invocation.tuning(stored.options); };
    const Result<Settings> settings = Settings::load(Settings::defaultPath());
    Result<TunableValues> tuning = settings.and_then(tune);
    if (!tuning)
        co_return failure(tuning.error());
    for (const QString &warning : settings->warnings)
        tell(warning);
    if (!invocation.repository.entry.isEmpty() && !invocation.local.isOn)
        co_return co_await runOnCheckout(invocation, *tuning, stop);
    const Result<ContextConfig> config = contextFor(invocation);
    if (!config)
        co_return failure(config.error());

    tuning = invocation.tuning(settings->optionsFor(*config));
    if (!tuning)
        co_return failure(tuning.error());
    storeConfirmations(invocation.flags, *settings, *config);

    Journal journal(stateFolder());
    const std::unique_ptr<Session> session = makeSession(*config, journal, *tuning);
    Cluster &cluster = session->cluster();
    for (const QString &name : invocation.namespaces())
        cluster.addKnownNamespace(name);
    cluster.addKnownNamespace(invocation.object.section(u'/', -2, -2));
    Authenticator &authenticator = cluster.client().authenticator();
    authenticator.setHasTerminal(hasTerminal());
    QObject::connect(&authenticator, &Authenticator::pluginMessage, &authenticator, tell);

    Result<Exit> result = (co_await cluster.identify(stop)).transform([] { return Exit::Success; });
    if (result)
        result = co_await commandFor(invocation)(*session, invocation, stop);
    else
        result.error().message.prepend(u"Context \"%1\": "_s.arg(config->name));
    if (invocation.command == Command::Run && stop.stop_requested())
        co_return Exit::Success;
    co_return result;
}

} // namespace Pilothouse
