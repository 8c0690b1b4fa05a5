#include "controllers/kustomizations/fleet/summary.h"

#include "controllers/kustomizations/kustomizationcontroller.h"
#include "core/base/text.h"
#include "core/session/session.h"

namespace Pilothouse::Flux {

namespace {

QString reachOf(FeedStatus::State state)
{
    constexpr std::array words{"connecting", "live", "stale", "unreachable", "forbidden", "no Flux", "signed out"};
    return QString::fromLatin1(words.at(std::to_underlying(state)));
}

QString commonestRevision(const FluxObjects &objects)
{
    QMap<QString, int> counts;
    for (const auto &object : objects) {
        if (object->id.type == kustomizationKind && !object->revision.isEmpty())
            ++counts[object->revision];
    }
    return counts.isEmpty() ? QString() : std::ranges::max_element(std::as_const(counts)).key();
}

} // namespace

ClusterSummary ClusterSummary::of(Session &session)
{
    const Reconciler &reconciler = *session.reconciler(KustomizationController::describe().name);
    const auto &controller = dynamic_cast<const KustomizationController &>(reconciler.controller());
    const FeedStatus status = controller.status();
    ClusterSummary summary{.context = session.cluster().config().name,
                           .message = status.error.message,
                           .identity = session.cluster().identity()};
    if (status.isLoading() || (status.isLive() && !reconciler.isSettled() && reconciler.rows().isEmpty()))
        return summary;
    summary.reach = reachOf(status.state);
    summary.state = status.state == FeedStatus::State::NotInstalled ? State::Skipped : State::Blocked;
    if (!status.isLive() && status.state != FeedStatus::State::Stale)
        return summary;

    QList<Incidents::Statement> statements;
    for (const Decision &row : reconciler.rows()) {
        statements.append({row});
        if (const auto release = row.id.type == helmReleaseKind ? controller.objects().value(row.id) : nullptr)
            summary.releases.insert(row.id, {release->revision, row.state, row.message});
    }
    summary.incidents = Incidents::CauseMap(statements).incidents();
    summary.flux = controller.counterpart();
    summary.revision = commonestRevision(controller.objects());
    summary.objectCount = static_cast<int>(controller.objects().size());
    if (!status.isLive())
        return summary;
    summary.state = summary.incidents.isEmpty() ? State::Ready : State::Failed;
    if (const Node cause = summary.incidents.value(0).cause; !summary.incidents.isEmpty())
        summary.message = (cause.missing ? QString() : cause.id.name + u": "_s) + summary.incidents.first().summary();
    else if (!status.limitedTo.isEmpty())
        summary.message = u"You see only %1."_s.arg(listed(status.limitedTo));
    return summary;
}

ClusterSummary ClusterSummary::ofUnreachable(const QString &context, const Error &error)
{
    const bool isSignedOut = error.kind == Error::Kind::SignedOut;
    return {context, reachOf(isSignedOut ? FeedStatus::State::SignedOut : FeedStatus::State::Unreachable),
            State::Blocked, error.message};
}

QString ClusterSummary::fluxText() const
{
    constexpr std::array words{"unknown", "running", "not running"};
    return flux ? QString::fromLatin1(words.at(std::to_underlying(*flux))) : QString();
}

} // namespace Pilothouse::Flux
