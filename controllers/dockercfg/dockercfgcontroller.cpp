#include "controllers/dockercfg/dockercfgcontroller.h"

#include "core/base/text.h"
#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Dockercfg {
namespace {

constexpr int maxAttempts = 7;
/// Enough for five new pairs.
constexpr qsizetype maxWritesInAnHour = 30;

} // namespace

ControllerInfo DockercfgController::describe()
{
    return {.name = u"dockercfg"_s,
            .title = u"Pull secrets"_s,
            .noun = serviceAccountKind.kind,
            .columns = columns(),
            .counterpartName = u"OpenShift"_s,
            .concurrentPasses = 10};
}

DockercfgController::DockercfgController(Cluster &cluster, Clock &clock, Settings settings)
    : m_cluster(cluster)
    , m_clock(clock)
    , m_settings(std::move(settings))
{
}

void DockercfgController::start()
{
    m_accounts = std::make_unique<AccountWatch>(m_cluster);
    m_pods = std::make_unique<PodWatch>(m_cluster, m_clock);
    m_openShift = std::make_unique<OpenShiftWatch>(m_cluster);
    connect(m_accounts.get(), &AccountWatch::rowsChanged, this, &DockercfgController::announce);
    connect(m_accounts.get(), &AccountWatch::secretChanged, m_pods.get(), &PodWatch::forgetCoverage);
    connect(m_accounts.get(), &AccountWatch::statusChanged, this, &DockercfgController::followRegistry);
    connect(m_pods.get(), &PodWatch::failuresChanged, this, &Controller::changed);
    connect(m_pods.get(), &PodWatch::changed, this, &Controller::statusChanged);
    connect(m_openShift.get(), &OpenShiftWatch::changed, this, &DockercfgController::followRegistry);
    watchRegistry();
    m_pods->catchUp();
}

FeedStatus DockercfgController::status() const
{
    if (!m_registry)
        return {};
    FeedStatus status = FeedStatus::ofAll({m_accounts->status(), m_registry->status()});
    if (status.isLive() && (m_openShift->isLoading() || m_pods->status().isLoading()))
        return {};
    if (status.isLive() && !m_pods->status().isLive())
        status.unreadKinds.append(podKind.kind);
    return status;
}

Presence DockercfgController::counterpart() const
{
    if (!m_registry)
        return Presence::Unknown;
    return m_accounts->hasOpenShiftMark() ? Presence::Alive : m_openShift->presence();
}

Result<> DockercfgController::mayWriteThroughout(const QStringList &namespaces) const
{
    if (!namespaces.isEmpty())
        return {};
    return failure(Error::Kind::BadInput, u"dockercfg writes only in namespaces that you choose. Name one with -n."_s);
}

Result<> DockercfgController::mayReconcile() const
{
    if (Result<> named = m_registry ? m_registry->checkNames() : Result<>(); !named)
        return named;
    switch (counterpart()) {
    case Presence::Alive:
        if (m_openShift->presence() != Presence::Alive) {
            return failure(Error::Kind::Refused, u"This is OpenShift, to judge by an annotation of %1. "
                                                 "Pilothouse only observes, so that the two never fight."_s.arg(
                                                     m_accounts->firstMarked().text()));
        }
        return failure(Error::Kind::Refused, u"This is OpenShift, whose own controllers look after pull Secrets. "
                                             "Pilothouse only observes, so that the two never fight."_s);
    case Presence::Unknown:
        return failure(Error::Kind::Refused, u"Discovery has not answered, so this may be OpenShift. "
                                             "Pilothouse only observes until it knows."_s);
    case Presence::Absent:
        break;
    }
    return {};
}

void DockercfgController::setSettings(const Settings &settings)
{
    m_settings = settings;
    if (m_registry)
        watchRegistry();
}

QList<RegistryWatch::Entry> DockercfgController::registries() const
{
    return m_registry ? m_registry->entries() : QList<RegistryWatch::Entry>();
}

std::optional<Standing> DockercfgController::standingOf(const ObjectId &id) const
{
    return m_outlooks.contains(id) ? std::optional(m_outlooks.value(id).standing) : std::nullopt;
}

Result<QList<ObjectId>> DockercfgController::podsUsing(const ObjectId &secret) const
{
    if (!m_pods || !m_pods->status().isLive() || !m_pods->status().sees(secret.namespaceName))
        return failure(Error::Kind::Forbidden, u"Pods cannot be listed."_s);
    return m_pods->usersOf(secret);
}

void DockercfgController::watchRegistry()
{
    m_registry = std::make_unique<RegistryWatch>(m_cluster, m_settings);
    connect(m_registry.get(), &RegistryWatch::changed, this, &DockercfgController::followRegistry);
    followRegistry();
}

void DockercfgController::followRegistry()
{
    const auto essence = [](const RegistryState &all) {
        return std::tie(all.urls, all.observesOnly, all.isRegistryDisabled);
    };
    RegistryState latest{m_registry->urls(m_openShift->externalUrls()), counterpart() != Presence::Absent,
                         m_openShift->isRegistryDisabled()};
    if (latest.urls.isComplete() && m_openShift->hidesExternalUrls())
        latest.urls.doubt = u"You may not read OpenShift's image configuration."_s;
    // An observer reports what OpenShift has written, which needs no URL of ours.
    latest.urls.isUndecided = latest.urls.isUndecided && !latest.observesOnly;
    if (latest.urls.isUndecided || m_registryState.urls.isUndecided)
        emit changed({registryRow});
    if (essence(std::exchange(m_registryState, latest)) != essence(latest))
        emit changed(m_accounts->rows() + m_pods->failing());
    emit statusChanged();
}

void DockercfgController::announce(const QList<ObjectId> &rows)
{
    QList<ObjectId> concerned = rows;
    for (const ObjectId &row : rows)
        concerned += m_pods->failingOf(row);
    emit changed(concerned);
}

Decision DockercfgController::placeholder(const ObjectId &id) const
{
    Decision decision = Controller::placeholder(id);
    decision.listed = id.type != podKind && id != registryRow;
    return decision;
}

Task<Controller::PassResult> DockercfgController::pass(ObjectId id, StopToken stop)
{
    if (id == registryRow)
        co_return decideOnRegistry(urls());
    if (id.type == podKind)
        co_return co_await passOverPod(id, stop);
    const Result<std::optional<Verdict>> judged = co_await judge(id, stop);
    if (!judged)
        co_return failure(judged.error());
    const std::optional<Verdict> &verdict = *judged;
    if (!verdict) {
        m_outlooks.remove(id);
        m_histories.remove(id);
        co_return std::nullopt;
    }
    m_outlooks.insert(id, *verdict);
    Decision decision = verdict->decision;
    nameThePodsLeftBehind(decision.plan);
    holdBackIfUndone(decision);
    co_return decision;
}

Task<Result<std::optional<Verdict>>> DockercfgController::judge(ObjectId id, StopToken stop)
{
    if (!m_accounts->status().sees(id.namespaceName))
        co_return std::nullopt;
    const auto decideNow = [this](const AccountSecrets &secrets) -> std::optional<Verdict> {
        m_accounts->follow(secrets);
        if (!secrets.account && secrets.pulls.isEmpty() && secrets.tokens.isEmpty())
            return std::nullopt;
        RegistryState registry = m_registryState;
        registry.now = m_cluster.client().serverTime();
        return decide(secrets, registry);
    };
    const AccountSecrets cached = m_accounts->secretsOf(id);
    std::optional<Verdict> verdict = decideNow(cached);
    if (!verdict || !needsConfirming(*verdict))
        co_return verdict;
    const Result<AccountSecrets> confirmed = co_await confirm(m_cluster, cached, stop);
    co_return confirmed.transform(decideNow);
}

Task<Controller::PassResult> DockercfgController::passOverPod(ObjectId id, StopToken stop)
{
    const PodPtr pod = m_pods->find(id);
    if (!pod || !pod->failedPull)
        co_return std::nullopt;
    const Result<QList<Coverage>> secrets = co_await m_pods->coverageOf(pod, stop);
    if (!secrets)
        co_return failure(secrets.error());
    // Only advice comes of this, so the stores will do.
    RegistryState registry = m_registryState;
    registry.now = m_cluster.client().serverTime();
    const Verdict account =
        decide(m_accounts->secretsOf({serviceAccountKind, id.namespaceName, pod->serviceAccountOrDefault()}), registry);
    Decision decision = diagnose(*pod, *secrets, account, m_registryState.urls);
    decision.recheckAfter = 1min; // Its own Secrets are not watched.
    co_return decision;
}

void DockercfgController::holdBackIfUndone(Decision &decision)
{
    const auto history = m_histories.find(decision.id);
    if (history == m_histories.end())
        return;
    history->writes.removeIf([this](Instant time) { return m_clock.steady() - time > 1h; });
    if (history->writes.size() < maxWritesInAnHour || decision.plan.isEmpty())
        return;
    decision.state = State::Failed;
    decision.isManualOnly = true;
    decision.message =
        u"Something keeps undoing what is written for it, so automatic mode has stopped. "_s + decision.message;
}

void DockercfgController::nameThePodsLeftBehind(Plan &plan) const
{
    for (const Step &step : plan.steps()) {
        if (step.verb != Verb::Delete)
            continue;
        const ObjectId &secret = step.target;
        const Result<QList<ObjectId>> pods = podsUsing(secret);
        if (!pods) {
            plan.remarks.append(u"Pods cannot be listed, so some may still refer to what is deleted."_s);
            return;
        }
        QStringList names;
        for (const ObjectId &pod : *pods)
            names.append(pod.name);
        if (!names.isEmpty()) {
            plan.remarks.append(u"%1 will still refer to %2, and cannot pull with it until replaced: %3."_s.arg(
                counted(names.size(), u"pod"_s), secret.name, listed(names, 30)));
        }
    }
}

Conclusion DockercfgController::conclude(const Decision &decision, const RunReport &report)
{
    History &history = m_histories[decision.id];
    for (const StepOutcome &outcome : report.outcomes) {
        if (outcome.reply)
            history.writes.append(m_clock.steady());
    }
    if (report.result) {
        history.failures = 0;
        return {};
    }
    const Error &error = report.result.error();
    if (error.kind == Error::Kind::Conflict || error.kind == Error::Kind::Refused)
        return {.retry = true};
    // Whoever deleted the account meanwhile has made the plan pointless; the next pass clears up.
    if (error.kind == Error::Kind::NotFound)
        return {.retry = true, .needsAnotherPass = true};
    if (error.causes.contains(u"NamespaceTerminating"))
        return {};
    // After the last attempt, the next event or resync starts afresh.
    history.failures = (history.failures + 1) % maxAttempts;
    return {.retry = history.failures != 0, .showsAs = State::Failed};
}

QList<Action> DockercfgController::actions(const ObjectId &id) const
{
    if (id.type != serviceAccountKind)
        return {};
    Plan plan = m_outlooks.value(id).rotation;
    nameThePodsLeftBehind(plan);
    Result<Plan> offered = mayReconcile().transform([&plan] { return plan; });
    if (offered && urls().isUndecided)
        offered = failure(Error::Kind::Refused, u"No new pair can be made. "_s + urls().doubt);
    else if (offered && plan.isEmpty())
        offered = failure(Error::Kind::Refused, u"It has no managed pull Secret to replace."_s);
    else if (offered && urls().urls.isEmpty())
        offered = failure(Error::Kind::Refused, u"No registry is known, so no new pair would be made."_s);
    return {{.name = rotateAction, .label = u"Rotate"_s, .plan = offered, .leadsToReconcile = true}};
}

} // namespace Pilothouse::Dockercfg
