#pragma once

#include <QString>
#include <QStringList>

#include <chrono>
#include <expected>

namespace Pilothouse {

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

/// A place in a file.
struct Location
{
    /// "apps/shop.yaml:12"; empty if there is no file.
    [[nodiscard]] QString text() const { return line > 0 ? file + u':' + QString::number(line) : file; }
    /// \a message, after that.
    [[nodiscard]] QString before(const QString &message) const
    {
        return file.isEmpty() ? message : text() + u": "_s + message;
    }
    bool operator==(const Location &) const = default;

    QString file; ///< From the top of the checkout, or absolute for a folder outside it.
    int line = 0;
};

/// What failed and what to try next. No member ever holds a secret value.
struct Error
{
    enum class Kind {
        Cancelled,
        BadInput, ///< A file, flag or setting is wrong.
        Unreachable,
        Timeout,
        Untrusted, ///< The TLS handshake failed.
        SignedOut,
        Forbidden,
        NotFound,
        NotInstalled, ///< The server does not know the kind.
        Conflict,
        Expired, ///< A resourceVersion or continue token can no longer be used.
        Rejected, ///< Any other answer that is not a success.
        UnknownOutcome, ///< A write was sent and its reply was lost.
        Refused, ///< Our own rules forbid it: a lock, stale data, another controller in charge.
        Failed, ///< The work was done and ended badly.
    };

    Kind kind = Kind::Failed;
    QString message;
    QString advice = {};
    int httpStatus = 0;
    QString reason = {}; ///< From the server's Status; empty when something else answered.
    QStringList causes = {}; ///< The reasons in the Status's details.causes.
    Location location = {}; ///< Where to mend it.
    QString excerpt = {}; ///< The text that is at fault, by which a caller can find the location.
    /// For the failing condition that records it in the cluster. Empty if it may be only this machine's trouble.
    QString conditionReason = {};

    [[nodiscard]] QString text() const
    {
        return location.before(advice.isEmpty() ? message : message + u'\n' + advice);
    }
    bool operator==(const Error &) const = default;
};

template<typename T = void>
using Result = std::expected<T, Error>;

[[nodiscard]] inline std::unexpected<Error> failure(Error error)
{
    return std::unexpected(std::move(error));
}

[[nodiscard]] inline std::unexpected<Error> failure(Error::Kind kind, QString message, QString advice = {})
{
    return failure(Error{kind, std::move(message), std::move(advice)});
}

[[nodiscard]] inline Error errorAt(QString message, Location location = {}, Error::Kind kind = Error::Kind::Failed)
{
    return {.kind = kind, .message = std::move(message), .location = std::move(location)};
}

[[nodiscard]] inline std::unexpected<Error> failureAt(QString message, Location location = {},
                                                      Error::Kind kind = Error::Kind::Failed)
{
    return failure(errorAt(std::move(message), std::move(location), kind));
}

[[nodiscard]] inline std::unexpected<Error> cancelled()
{
    return failure(Error::Kind::Cancelled, u"Cancelled."_s);
}

template<typename T>
[[nodiscard]] bool failedWith(const Result<T> &result, Error::Kind kind)
{
    return !result && result.error().kind == kind;
}

} // namespace Pilothouse
