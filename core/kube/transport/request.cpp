#include "core/kube/transport/request.h"

#include "core/base/text.h"

#include "core/kube/protobuf/shapes.h"
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace Pilothouse {
namespace {

Error errorForCode(int code, const QString &message)
{
    Error error{Error::Kind::Rejected, message, {}, code};
    switch (code) {
    case 401:
        error.kind = Error::Kind::SignedOut;
        error.message = u"The server refused the credentials (401 Unauthorized)."_s;
        error.advice = u"The token or certificate may have expired. Renew it in the kubeconfig, or sign in again."_s;
        break;
    case 403:
        error.kind = Error::Kind::Forbidden;
        error.advice = u"Ask for this right, or use a context that has it."_s;
        break;
    case 404:
        error.kind = Error::Kind::NotFound;
        break;
    case 409:
        error.kind = Error::Kind::Conflict;
        break;
    case 410:
        error.kind = Error::Kind::Expired;
        break;
    default:
        break;
    }
    return error;
}

/// No value if \a body is anything else.
std::optional<QJsonObject> statusIn(const QByteArray &body)
{
    if (const auto envelope = Protobuf::Envelope::open(body); envelope && envelope->kind == "Status")
        return QJsonDocument::fromJson(Protobuf::asJson(envelope->message, Protobuf::statusShape())).object();
    const QJsonObject object = QJsonDocument::fromJson(body).object();
    return object.value(u"kind") == "Status"_L1 ? std::optional(object) : std::nullopt;
}

} // namespace

Result<QJsonObject> Response::json() const
{
    const QJsonDocument document = QJsonDocument::fromJson(body);
    if (document.isObject())
        return document.object();
    return failure(Error::Kind::Rejected, u"The server's answer is not JSON."_s,
                   u"Check that the kubeconfig's server is a Kubernetes API server, not a sign-in page or proxy."_s);
}

QStringList Response::warnings() const
{
    static const QRegularExpression warning(uR"re((?:^|,)\s*299 \S+ "((?:[^"\\]|\\.)*+)")re"_s);
    static const QRegularExpression escape(uR"(\\(.))"_s);
    QStringList texts;
    const QString all = QString::fromUtf8(headers.combinedValue("Warning"));
    for (const QRegularExpressionMatch &match : warning.globalMatch(all))
        texts.append(oneLine(match.captured(1).replace(escape, uR"(\1)"_s)));
    texts.removeDuplicates();
    return texts;
}

Error Response::error() const
{
    static const QRegularExpression markup(u"<[^>]*>?"_s);
    if (std::optional<QJsonObject> object = statusIn(body)) {
        object->insert(u"code", status);
        return errorFromStatus(*object);
    }
    const QString excerpt = oneLine(QString::fromUtf8(body.left(4096)).replace(markup, u" "_s), 160);
    const QString answer = u"The server answered HTTP %1"_s.arg(status);
    return errorForCode(status, excerpt.isEmpty() ? answer + u'.' : answer + u": "_s + excerpt);
}

Error errorFromStatus(const QJsonObject &status)
{
    Error error = errorForCode(status[u"code"].toInt(), status[u"message"].toString());
    error.reason = status[u"reason"].toString(u"Unknown"_s);
    for (const QJsonValue cause : status[u"details"][u"causes"].toArray())
        error.causes.append(cause[u"reason"].toString());
    if (error.causes.contains(u"ResourceVersionTooLarge"))
        error.kind = Error::Kind::Expired;
    return error;
}

} // namespace Pilothouse
