#include "app/cli/checkout.h"

#include "app/cli/terminal.h"
#include "controllers/kustomizations/render/catalog.h"
#include "controllers/kustomizations/render/entries.h"

#include <QDir>

namespace Pilothouse {
namespace {

using namespace Flux;

bool holdsSeveralClusters(const Checkout &checkout)
{
    Sources sources(checkout);
    return !Catalog::discover(checkout, sources).definedTwice.isEmpty();
}

Result<Checkout> narrowedToOneCluster(const Checkout &checkout, const Target &target)
{
    const QList<EntryFolder> entries = entriesOfferedBy(checkout);
    if (entries.isEmpty() || (!entries.first().isDeclared && !holdsSeveralClusters(checkout)))
        return checkout;
    QStringList paths;
    for (const EntryFolder &entry : entries)
        paths.append(QDir::cleanPath(childPath(target.entry, entry.path)));
    if (entries.size() > 1) {
        return failure(Error::Kind::BadInput, u"%1 holds several clusters."_s.arg(target.entry),
                       u"Name one of them:\n  "_s + paths.join(u"\n  "));
    }
    if (target.root.isEmpty())
        return checkout.withEntry(entries.first().path);
    return Checkout::open({paths.first(), target.root, target.sourceFolders});
}

} // namespace

Task<Result<Checkout>> openCheckout(Target target, StopToken stop)
{
    const auto open = [target] {
        return Checkout::open(target).and_then(
            [&](const Checkout &whole) { return narrowedToOneCluster(whole, target); });
    };
    const Result<Checkout> checkout = (co_await onWorker(open, stop)).value_or(cancelled());
    if (checkout && checkout->absolutePath(checkout->entry) != QDir(target.entry).canonicalPath())
        tell(u"The cluster's entry is %1."_s.arg(checkout->entry));
    if (checkout && checkout->isRootGuessed)
        tell(checkout->rootNote() + u" --root names another."_s);
    co_return checkout;
}

Task<Result<Report>> renderCheckout(Invocation invocation, TunableValues tuning, StopToken stop)
{
    const Result<Checkout> checkout = co_await openCheckout(invocation.repository, stop);
    if (!checkout)
        co_return failure(checkout.error());
    Renderer renderer(invocation.buildOptions(tuning));
    Result<Report> report = co_await renderer.render(*checkout, invocation.changedSince, {}, stop);
    if (report && report->listedRows().isEmpty()) {
        co_return failure(Error::Kind::NotFound,
                          u"No Flux Kustomization was found in %1."_s.arg(invocation.repository.entry),
                          u"Name the folder that Flux was bootstrapped with, such as clusters/production."_s);
    }
    co_return report;
}

} // namespace Pilothouse
