#include "app/cli/jobs.h"

#include "app/features/features.h"
#include "app/features/kmsfeature.h"
#include "core/base/text.h"
#include "core/settings/tuning.h"

namespace Pilothouse {
namespace {

/// Of one context among several, which must not keep the others' rows from being printed for long.
constexpr Duration longestFirstContact = 10s;
constexpr Duration longestUnattendedSignIn = 2min;

Result<Kubeconfig> kubeconfigFor(const Invocation &invocation)
{
    return Kubeconfig::load(KubeconfigSource::locate(invocation.kubeconfig, QProcessEnvironment::systemEnvironment()));
}

Result<ContextConfig> contextFor(const Invocation &invocation)
{
    const Result<Kubeconfig> kubeconfig = kubeconfigFor(invocation);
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

Task<Result<>> makeContact(Cluster *cluster, bool isOneOfSeveral, StopToken stop)
{
    Scope deadline(stop);
    if (isOneOfSeveral) {
        // At a terminal, the user may take as long as they like to sign in.
        Scope signingIn(stop);
        if (!hasTerminal())
            signingIn.stopAfter(Clock::system(), longestUnattendedSignIn);
        co_await cluster->client().authenticator().credentials(signingIn.token());
        deadline.stopAfter(Clock::system(), longestFirstContact);
    }
    const Result<> identified = co_await cluster->identify(deadline.token());
    if (deadline.timedOut())
        co_return failure(Error::Kind::Timeout,
                          u"It has not answered in %1."_s.arg(shortDuration(longestFirstContact)));
    co_return identified;
}

Task<Result<Exit>> runOnCluster(ClusterWork work, bool isOneOfSeveral, Invocation invocation, StopToken stop)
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
    QObject::connect(&authenticator, &Authenticator::pluginMessage, &authenticator,
                     std::bind_front(tellAbout, config->name));
    if (Result<> identified = co_await makeContact(&cluster, isOneOfSeveral, stop); !identified) {
        if (!isOneOfSeveral)
            identified.error().message.prepend(u"Context \"%1\": "_s.arg(config->name));
        co_return failure(identified.error());
    }
    co_return co_await work(session, invocation, stop);
}

} // namespace

Job onCluster(ClusterWork work)
{
    return {std::bind_front(runOnCluster, std::move(work), false)};
}

Task<Result<ContextOutcomes>> onEachCluster(ClusterWork work, Invocation invocation, StopToken stop)
{
    const Result<Kubeconfig> kubeconfig = kubeconfigFor(invocation);
    if (!kubeconfig)
        co_return failure(kubeconfig.error());
    const QStringList contexts = invocation.takesAllContexts ? kubeconfig->contexts.keys() : invocation.contexts;
    if (contexts.isEmpty())
        co_return failure(Error::Kind::BadInput, u"The kubeconfig has no context."_s);
    startNamingContexts();
    std::map<QString, Task<Result<Exit>>> runs;
    for (const QString &context : contexts) {
        invocation.context = context;
        if (!runs.contains(context))
            runs.emplace(context, runOnCluster(work, true, invocation, stop));
    }
    ContextOutcomes outcomes;
    for (auto &[context, run] : runs) {
        const Result<Exit> outcome = co_await run;
        outcomes.insert(context, outcome);
    }
    co_return stop.stop_requested() ? cancelled() : Result<ContextOutcomes>(outcomes);
}

Result<Exit> worstOf(const ContextOutcomes &outcomes)
{
    QStringList faults;
    for (const auto &[context, outcome] : outcomes.asKeyValueRange()) {
        if (!outcome)
            faults.append(u"Context \"%1\": %2"_s.arg(context, outcome.error().text()));
    }
    if (!faults.isEmpty())
        return failure(Error::Kind::Failed, faults.join(u'\n'));
    return std::ranges::contains(outcomes, Result<Exit>(Exit::Trouble)) ? Exit::Trouble : Exit::Success;
}

Job offline(OfflineWork work)
{
    return {std::bind_front(runOffline, std::move(work))};
}

} // namespace Pilothouse
