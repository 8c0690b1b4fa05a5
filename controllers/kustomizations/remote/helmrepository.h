#pragma once

#include "controllers/kustomizations/remote/remote.h"

namespace Pilothouse::Flux {

/// A chart, as a HelmChart or another chart's dependencies name it.
struct ChartRequest
{
    QString repository; ///< An http, https or oci address.
    QString name;
    QString range;
    bool isInsecure = false;
};

/// The unpacked archive. An error is NotFound or BadInput if the repository answers, and has no such chart or version.
Result<SourceTreePtr> fetchChart(const ChartRequest &request, Remotes &remotes);

struct IndexEntry
{
    QString version;
    QString url;
    QString digest;
};

/// What an index.yaml lists for one chart.
Result<QList<IndexEntry>> entriesInIndex(const QByteArray &index, const QString &chart);

} // namespace Pilothouse::Flux
