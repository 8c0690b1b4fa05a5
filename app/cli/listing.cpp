#include "app/cli/listing.h"

#include "app/cli/jobs.h"
#include "core/base/text.h"
#include "core/session/session.h"

#include <QJsonDocument>

namespace Pilothouse {

namespace {

using Listings = QMap<QString, Listing>;

void printListing(const Listing &listing, OutputFormat output)
{
    if (output == OutputFormat::Json)
        printJson(QJsonDocument(listing.json));
    else if (listing.table.size() > 1)
        printTable(listing.table);
}

Task<Result<Exit>> listOne(ListingWork work, OutputFormat output, Session &session, Invocation invocation,
                           StopToken stop)
{
    const Result<Listing> listing = co_await work(session, invocation, stop);
    if (!listing)
        co_return failure(listing.error());
    printListing(*listing, output);
    co_return Exit(listing->exit);
}

Task<Result<Exit>> keepListing(ListingWork work, Listings *listings, Session &session, Invocation invocation,
                               StopToken stop)
{
    const Result<Listing> listing = co_await work(session, invocation, stop);
    if (listing)
        listings->insert(invocation.context, *listing);
    co_return listing.transform([](const Listing &kept) { return kept.exit; });
}

Task<Result<Exit>> listSeveral(ListingWork work, OutputFormat output, Invocation invocation, StopToken stop)
{
    Listings listings;
    const ClusterWork keep = std::bind_front(keepListing, work, &listings);
    const Result<ContextOutcomes> outcomes = co_await onEachCluster(keep, invocation, stop);
    if (!outcomes)
        co_return failure(outcomes.error());

    Listing all;
    for (const auto &[context, listing] : listings.asKeyValueRange()) {
        if (all.table.isEmpty())
            all.table.append(QStringList{u"CONTEXT"_s} + listing.table.value(0));
        for (const QStringList &row : listing.table.mid(1))
            all.table.append(QStringList{oneLine(context)} + row);
        for (const QJsonValue row : std::as_const(listing.json)) {
            QJsonObject named = row.toObject();
            named[u"context"] = context;
            all.json.append(named);
        }
    }
    printListing(all, output);
    co_return worstOf(*outcomes);
}

} // namespace

Job listingJob(ListingWork work, OutputFormat output, const Invocation &invocation)
{
    if (invocation.namesSeveralContexts())
        return {std::bind_front(listSeveral, std::move(work), output)};
    return onCluster(std::bind_front(listOne, std::move(work), output));
}

} // namespace Pilothouse
