#include "app/cli/checkout.h"

#include "app/cli/terminal.h"
#include "controllers/kustomizations/render/catalog.h"
#include "controllers/kustomizations/render/entries.h"

#include <QDir>

namespace Pilothouse {
namespace {

using namespace Flux;

bool holdsSeveralClusters(const Checkout &checkout, const StopToken &stop)
{
    Sources sources(checkout, stop);
    return !Catalog::discover(checkout, sources, nullptr, stop).definedTwice.isEmpty();
}

QString folderAround(const QList<EntryFolder> &entries)
{
    QString folder = entries.first().path;
    for (const EntryFolder &entry : entries) {
        while (!isWithin(entry.path, folder))
            folder = parentPath(folder);
    }
    return folder;
}

Result<Checkout> narrowedToOneCluster(const Checkout &checkout, const Target &target, const StopToken &stop)
{
    const QList<EntryFolder> entries = entriesOfferedBy(checkout, stop);
    if (entries.isEmpty())
        return checkout;
    const auto asTyped = [&](const QString &path) {
        return QDir::cleanPath(childPath(target.entry, pathBelow(path, checkout.entry)));
    };
    if (entries.size() > 1 && (entries.first().isDeclared || holdsSeveralClusters(checkout, stop))) {
        QStringList paths;
        for (const EntryFolder &entry : entries)
            paths.append(asTyped(entry.path));
        return failure(Error::Kind::BadInput, u"%1 holds several clusters."_s.arg(target.entry),
                       u"Name one of them:\n  "_s + paths.join(u"\n  "));
    }
    const QString entry = folderAround(entries);
    if (target.root.isEmpty())
        return checkout.withEntry(entry, stop);
    return Checkout::open({asTyped(entry), target.root, target.sourceFolders}, stop);
}

} // namespace

Task<Result<Checkout>> openCheckout(Target target, StopToken stop)
{
    const auto open = [target, stop] {
        return Checkout::open(target, stop).and_then([&](const Checkout &whole) {
            return narrowedToOneCluster(whole, target, stop);
        });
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
