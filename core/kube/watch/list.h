#pragma once

#include "core/kube/transport/discovery.h"
#include "core/kube/watch/listsplitter.h"

namespace Pilothouse {

/// Which objects to list or watch.
struct Query
{
    GroupKind type;
    QString namespaceName = {}; ///< Empty for all namespaces.
    QString labelSelector = {};
    QString fieldSelector = {};
    bool metadataOnly = false;
    bool asTable = false; ///< As the rows that kubectl prints.
    /// For pods. It costs the server far less, but has only the fields of Protobuf::podShape().
    bool asProtobuf = false;

    auto operator<=>(const Query &) const = default;
};

/// A field selector term, with \a value escaped so that it stays one value.
QString fieldEquals(const QString &field, QString value);

/// The GET for \a query, to which a list or a watch adds its own parameters.
Request collectionRequest(const ApiResource &resource, const Query &query, bool forWatch);

/// Fetches all that \a request lists, and parses it on a worker. The result is one consistent snapshot.
Task<Result<ListPage>> listAll(Client &client, Request request, GroupKind type, ObjectParser parse, StopToken stop);

using PageHandler = std::function<void(const QList<ObjectPtr> &objects)>;

/// Likewise, and shows \a onPage the objects of a long list as they come. They may yet turn out to be part of no
/// snapshot.
Task<Result<ListPage>> listAll(Client &client, Request request, GroupKind type, ObjectParser parse, PageHandler onPage,
                               StopToken stop);

} // namespace Pilothouse
