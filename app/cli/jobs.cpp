#include "app/cli/jobs.h"

#include "app/features/features.h"
#include "app/features/kmsfeature.h"
#include "core/settings/tuning.h"

namespace Pilothouse {
namespace {

Result<ContextConfig> contextFor(const Invocation &invocation)
{
    const auto kubeconfig =
        Kubeconfig::load(KubeconfigSource::locate(invocation.kubeconfig, QProcessEnvironment::systemEnvironment()));
    if (!kubeconfig)
        return failure(kubeconfig.error());
    // Without the bad file, another file's context of the same name, or its current one, would take the writes.
    if (invocation.writes && !kubeconfig->faults.isEmpty()) {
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

/// With no window to ask in, an approval that was stored for no cluster is confirmed by giving it once more.
void storeConfirmations(const TunableValues &flags, const Settings &settings, const ContextConfig &config)
{
    const TunableValues confirmations = confirmationsIn(flags, settings.optionsFor(config, tunables()));
    for (const QString &name : confirmations.keys()) {
        const QString value = confirmations.value(name);
        const Result<> stored = Settings::update(
            Settings::defaultPath(), [&](Settings &latest) { latest.approve(ClusterKey::of(config), name, value); });
        tell(stored ? u"--%1 %2 is now stored for this cluster."_s.arg(name, value) : stored.error().text());
    }
}

/// Fills in the general options, too.
Result<Settings> loadSettings(Invocation &invocation)
{
    Result<Settings> settings = Settings::load(Settings::defaultPath(), tunables());
    if (!settings)
        return settings;
    const Result<TunableValues> options = tuned(tunables(), invocation.flags, settings->options);
    if (!options)
        return failure(options.error());
    invocation.options = *options;
    for (const QString &warning : std::as_const(settings->warnings))
        tell(warning);
    return settings;
}

Task<Result<Exit>> runOffline(OfflineWork work, Invocation invocation, StopToken stop)
{
    if (const Result<Settings> settings = loadSettings(invocation); !settings)
        co_return failure(settings.error());
    co_return co_await work(invocation, stop);
}

Task<Result<Exit>> runOnCluster(ClusterWork work, Invocation invocation, StopToken stop)
{
    const Result<Settings> settings = loadSettings(invocation);
    if (!settings)
        co_return failure(settings.error());
    const Result<ContextConfig> config = contextFor(invocation);
    if (!config)
        co_return failure(config.error());
    const auto options = tuned(tunables(), invocation.flags, settings->optionsFor(*config, tunables()));
    if (!options)
        co_return failure(options.error());
    invocation.options = *options;
    storeConfirmations(invocation.flags, *settings, *config);

    Journal journal(stateFolder());
    Session session(*config, journal, Session::Options::from(*options));
    for (const Feature &feature : features())
        feature.install(session, *options);

    Cluster &cluster = session.cluster();
    for (const QString &name : invocation.namespaces())
        cluster.addKnownNamespace(name);
    Authenticator &authenticator = cluster.client().authenticator();
    authenticator.setHasTerminal(hasTerminal());
    QObject::connect(&authenticator, &Authenticator::pluginMessage, &authenticator, tell);
    if (Result<> identified = co_await cluster.identify(stop); !identified) {
        identified.error().message.prepend(u"Context \"%1\": "_s.arg(config->name));
        co_return failure(identified.error());
    }
    co_return co_await work(session, invocation, stop);
}

} // namespace

Job onCluster(ClusterWork work)
{
    return {std::bind_front(runOnCluster, std::move(work))};
}

Job offline(OfflineWork work)
{
    return {std::bind_front(runOffline, std::move(work))};
}

} // namespace Pilothouse
