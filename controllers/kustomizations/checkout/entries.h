#pragma once

#include "controllers/kustomizations/checkout/checkout.h"

namespace Pilothouse::Flux {

/// A folder from which one cluster's Kustomizations start.
struct EntryFolder
{
    QString path;
    /// A bootstrap Kustomization or a Flux Operator's sync.path names it. Otherwise it only looks like one.
    bool isDeclared = false;

    bool operator==(const EntryFolder &) const = default;
};

/// The entries in the whole of \a checkout, sorted. It blocks, so call it on a worker.
QList<EntryFolder> findEntries(const Checkout &checkout, const StopToken &stop = {});

/// Those below the folder that was opened, if that is no entry itself: it is the top of a repository, or holds nothing
/// but folders, some of which are declared entries.
QList<EntryFolder> entriesOfferedBy(const Checkout &checkout, const StopToken &stop = {});

/// Whether two of \a entries have a Kustomization of one name, and so cannot be parts of one cluster.
bool areSeveralClusters(const Checkout &checkout, const QList<EntryFolder> &entries, const StopToken &stop = {});

} // namespace Pilothouse::Flux
