#pragma once

#include "core/base/async.h"
#include "core/kube/transport/request.h"

#include <QElapsedTimer>
#include <QNetworkAccessManager>
#include <QNetworkReply>

#include <memory>

namespace Pilothouse {

/// One HTTP request and its reply. Destroying it aborts the request.
class Exchange : public QObject
{
    Q_OBJECT

public:
    static constexpr qint64 maxBodySize = qint64(512) << 20;
    static Error answerTooLarge();

    /// Shares \a manager, because deleting a manager strands its replies without a signal.
    Exchange(std::shared_ptr<QNetworkAccessManager> manager, QNetworkRequest request, const QByteArray &method,
             const QByteArray &body);
    ~Exchange() override;
    Q_DISABLE_COPY_MOVE(Exchange)

    /// The status and headers, with no body yet.
    Task<Result<Response>> head(StopToken stop);
    /// Whatever has arrived since the last call; empty at the clean end of the body.
    Task<Result<QByteArray>> read(StopToken stop);
    /// Holds the server back while about that much is waiting to be read. Call it after head().
    void limitUnread(qint64 size);
    /// The head and what is left of the body.
    Task<Result<Response>> finish(StopToken stop);

    /// Whether the connection broke after it was made, so that the server may have seen the request.
    [[nodiscard]] bool wasCutOff() const;
    void abort();

signals:
    void progressed();

private:
    [[nodiscard]] int status() const;
    [[nodiscard]] bool networkFailed() const;
    [[nodiscard]] Error networkError() const;

    std::shared_ptr<QNetworkAccessManager> m_manager;
    std::unique_ptr<QNetworkReply, QScopedPointerDeleteLater> m_reply;
    QString m_certificateFault;
    QByteArray m_method;
    QElapsedTimer m_age;
};

} // namespace Pilothouse
