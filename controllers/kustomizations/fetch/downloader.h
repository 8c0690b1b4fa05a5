#pragma once

#include "controllers/kustomizations/specs/options.h"
#include "core/base/async.h"
#include "core/kube/transport/request.h"

#include <QUrl>

class QNetworkAccessManager;

namespace Pilothouse::Flux {

struct Download
{
    QUrl url; ///< As routeTo() gave it.
    QByteArray authorization = {}; ///< It goes to the origin of that address only, and never in the clear.
    QByteArray accept = {};
    bool mayBeCompressed = false; ///< Not so an archive, which must arrive as it was hashed.
};

struct Downloaded : Response
{
    /// The body of a success.
    [[nodiscard]] Result<QByteArray> content() const;

    QUrl url; ///< After redirects.
};

/// HTTP GET, within the size limit. Each redirect is checked like an address in the repository.
class Downloader : public QObject
{
    Q_OBJECT

public:
    explicit Downloader(FetchOptions options);

    Task<Result<Downloaded>> get(Download download, StopToken stop);

signals:
    void connectionFreed();

private:
    Task<Result<Downloaded>> getOnce(Download download, StopToken stop);
    Result<std::shared_ptr<QNetworkAccessManager>> managerFor(const QUrl &url);

    FetchOptions m_options;
    QHash<QString, std::shared_ptr<QNetworkAccessManager>> m_managers; ///< By proxy.
    QHash<QString, int> m_connections; ///< By host.
};

} // namespace Pilothouse::Flux
