#include "controllers/kustomizations/suspects.h"

#include "controllers/kustomizations/installed/storage.h"
#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

/// What Helm calls the release, with its target namespace.
ObjectId releaseNamedIn(const QString &message, const ObjectId &fallback)
{
    static const QRegularExpression mention(uR"(for release ([\w-]+)/([\w.-]+?)(\.v\d+)? with)"_s);
    const QRegularExpressionMatch match = mention.match(message);
    return match.hasMatch() ? ObjectId{{}, match.captured(1), match.captured(2)} : fallback;
}

/// No message gives a kind's group, so the inventory is asked first. Of several groups, Kubernetes' own wins.
std::optional<ObjectId> identify(ObjectId named, const FluxObject &failed, const QList<ApiResource> &served)
{
    for (const Product &applied : failed.inventory) {
        if (applied.id.text() == named.text())
            return applied.id;
    }
    QList<ApiResource> candidates = served;
    candidates.removeIf([&named](const ApiResource &any) { return any.type.kind != named.type.kind; });
    if (candidates.size() > 1)
        candidates.removeIf([](const ApiResource &any) { return any.type.group.contains(u'.'); });
    if (candidates.size() != 1)
        return std::nullopt;
    return ObjectId{candidates.first().type, candidates.first().namespaced ? named.namespaceName : QString(),
                    named.name};
}

QList<Suspect> unhealthyNamedIn(const QString &message, const FluxObject &failed, const QList<ApiResource> &served)
{
    // Flux's own, and a local apply's; Helm 4's; and Helm 3's for a hook.
    static const QList<QRegularExpression> forms{
        QRegularExpression(
            uR"(\b(?<kind>[A-Z]\w+)/(?:(?<space>[a-z0-9-]+)/)?(?<name>[a-z0-9.:-]+) (?:status: |\(|termination|not ready))"_s),
        QRegularExpression(uR"(resource (?:not ready|still exists), name: (?<name>[^,]+), kind: (?<kind>\w+))"_s),
        QRegularExpression(uR"(\b(?<kind>job|pod) (?<name>[a-z0-9.-]+) failed)"_s)};
    const QString usualNamespace = releaseNamedIn(message, failed.id).namespaceName;
    QList<Suspect> suspects;
    for (const QRegularExpression &form : forms) {
        for (const QRegularExpressionMatch &match : form.globalMatch(message)) {
            QString kind = match.captured(u"kind");
            kind.front() = kind.front().toUpper();
            const QString space = match.hasCaptured(u"space") ? match.captured(u"space") : usualNamespace;
            if (const auto id = identify({{{}, kind}, space, match.captured(u"name")}, failed, served);
                id && id != failed.id)
                suspects.append({*id, Link::Kind::Health});
        }
    }
    return suspects;
}

QList<Suspect> lackedIn(const QString &message, const FluxObject &failed)
{
    static const QRegularExpression lack(uR"re(\b(secret|configmap)s? \\?"([a-z0-9.-]+)\\?" not found)re"_s,
                                         QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = lack.match(message);
    // Variables are followed already.
    if (!match.hasMatch() || message.contains(u"substitute from") || message.startsWith(u"Helm "))
        return {};
    const GroupKind type = match.captured(1).toLower() == u"secret" ? secretKind : configMapKind;
    return {{{type, failed.id.namespaceName, match.captured(2)}, Link::Kind::Uses, Suspect::Absence::Reported}};
}

bool hasRunOutOfTime(const FluxObject &failed, const Condition &failure)
{
    // Helm fails in many ways that have nothing to do with its objects.
    static const QRegularExpression waiting(u"deadline exceeded|timed out|timeout|hooks? failed|failed (pre|post)-"_s);
    if (failed.id.type == helmReleaseKind)
        return failure.message.contains(waiting);
    // While Flux tries again, its status no longer names any.
    return failure.reason == u"HealthCheckFailed" && failed.ready().status == Condition::Status::Unknown;
}

bool isReadyAtOnce(const ObjectId &id)
{
    if (id.type.group.isEmpty())
        return id.type != podKind && id.type != persistentVolumeClaimKind;
    return id.type.group.endsWith(u".k8s.io") && id.type != apiServiceKind;
}

} // namespace

Suspects::Suspects(Cluster &cluster)
    : m_cluster(cluster)
{
}

Task<QList<Suspect>> Suspects::of(std::shared_ptr<const FluxObject> failed, const Incidents::Watched *watched,
                                  StopToken stop)
{
    const Condition failure = failed ? failed->lastFailure().value_or(Condition()) : Condition();
    if (failure.type.isEmpty() || failed->isRemote)
        co_return QList<Suspect>();

    const QString &message = failure.message;
    const ObjectId release = releaseNamedIn(message, failed->id);
    QList<Suspect> suspects = suspectsNamedIn(message, release.namespaceName) + lackedIn(message, *failed);
    if (suspects.isEmpty())
        suspects = unhealthyNamedIn(message, *failed, m_cluster.discovery().known());
    if (!suspects.isEmpty() || !hasRunOutOfTime(*failed, failure))
        co_return suspects;

    // What is watched anyway comes first, since it costs no request.
    QList<ObjectId> ids;
    const bool isRelease = failed->id.type == helmReleaseKind;
    const bool isAtHooks = message.contains(u"hook") || message.contains(u"failed p");
    for (const FindingPtr &finding : isRelease && !isAtHooks ? watched->noteworthy() : QMap<ObjectId, FindingPtr>()) {
        if (finding->id.type != podKind && (finding->manager == failed->id || finding->helmRelease == release.path()))
            ids.append(finding->id);
    }
    if (ids.isEmpty() && !isAtHooks)
        std::ranges::transform(failed->inventory, std::back_inserter(ids), &Product::id);
    if (ids.isEmpty() && isRelease)
        ids = co_await storedObjectsOf(failed->id, message, stop);
    for (const ObjectId &id : std::as_const(ids)) {
        if (!isReadyAtOnce(id))
            suspects.append({id, Link::Kind::Health});
    }
    co_return suspects;
}

Task<QList<ObjectId>> Suspects::storedObjectsOf(ObjectId release, QString failure, StopToken stop)
{
    if (m_stored.value(release).first == failure)
        co_return m_stored.value(release).second;
    QList<ObjectId> ids;
    if (const Result<HelmStorage> storage = co_await HelmStorage::of(&m_cluster, release, stop)) {
        const StoredRelease failed = (co_await storage->read(storage->lastFailed(), stop)).value_or(StoredRelease());
        for (const StoredRelease::Hook &hook : failed.hooks) {
            if (hook.phase == u"Failed" || hook.phase == u"Running")
                ids.append(hook.id);
        }
        if (ids.isEmpty())
            std::ranges::transform(failed.objects, std::back_inserter(ids), &Manifest::id);
    }
    m_stored.insert(release, {failure, ids});
    co_return ids;
}

} // namespace Pilothouse::Flux
