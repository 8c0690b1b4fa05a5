#pragma once

#include "core/base/clock.h"
#include "core/base/result.h"

#include <QHttpHeaders>
#include <QJsonObject>

namespace Pilothouse {

struct Request
{
    enum class Priority { Background, User };

    QStringList path; ///< Segments, as plain text; they are escaped when sent.
    QList<std::pair<QString, QString>> query = {};
    QByteArray method = "GET";
    QByteArray body = {};
    QByteArray contentType = "application/json";
    QByteArray accept = "application/json";
    QByteArray ifNoneMatch = {};
    QString impersonate = {}; ///< A user to impersonate.
    Duration timeout = 30s;
    int retries = 10; ///< After a Retry-After, or a broken connection under a GET.
    Priority priority = Priority::Background;
};

struct Response
{
    int status = 0;
    QHttpHeaders headers;
    QByteArray body;

    /// The body as an object. Large bodies belong on a worker.
    [[nodiscard]] Result<QJsonObject> json() const;
    /// The texts of the Warning headers with code 299, without repeats.
    [[nodiscard]] QStringList warnings() const;
    /// The error for an answer that is not a success, whether from the API server or from a proxy in between.
    [[nodiscard]] Error error() const;
};

/// The error that a Kubernetes Status object stands for.
Error errorFromStatus(const QJsonObject &status);

} // namespace Pilothouse
