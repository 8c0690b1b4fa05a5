#include "core/kube/watch/feedstatus.h"

namespace Pilothouse {

FeedStatus FeedStatus::ofAll(const QList<FeedStatus> &parts)
{
    FeedStatus all{State::Live};
    QStringList namespaces;
    for (const FeedStatus &part : parts) {
        if (!part.isLive() && (all.isLive() || all.isLoading()))
            all = part;
        namespaces += part.limitedTo;
    }
    if (!all.isLive())
        return all;

    if (const auto polled = std::ranges::find_if(parts, &FeedStatus::isPolled); polled != parts.end())
        all.whyPolled = polled->whyPolled;
    namespaces.removeDuplicates();
    for (const QString &name : std::as_const(namespaces)) {
        if (std::ranges::all_of(parts, [&name](const FeedStatus &part) { return part.sees(name); }))
            all.limitedTo.append(name);
    }
    if (!namespaces.isEmpty() && all.limitedTo.isEmpty())
        return {State::Forbidden, {Error::Kind::Forbidden, u"In no namespace may you list all that this needs."_s}};
    return all;
}

} // namespace Pilothouse
