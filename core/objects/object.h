#pragma once

#include "core/base/jsonview.h"
#include "core/base/result.h"

#include <QDateTime>
#include <QJsonDocument>
#include <QJsonObject>
#include <QMap>

#include <compare>
#include <memory>
#include <optional>

namespace Pilothouse {

/// Ids share the text of their kinds and namespaces, so the address settles most comparisons of those.
inline std::strong_ordering compareShared(const QString &left, const QString &right)
{
    if (left.constData() == right.constData())
        return left.size() <=> right.size();
    return left <=> right;
}

struct GroupKind
{
    QString group;
    QString kind;

    bool operator==(const GroupKind &) const = default;
    std::strong_ordering operator<=>(const GroupKind &other) const
    {
        const std::strong_ordering byGroup = compareShared(group, other.group);
        return byGroup != 0 ? byGroup : compareShared(kind, other.kind);
    }
};

/// Names an object in a cluster, or a row that stands for something else.
struct ObjectId
{
    GroupKind type;
    QString namespaceName;
    QString name;

    /// "namespace/name", or the bare name of a cluster-scoped object.
    [[nodiscard]] QString path() const;
    /// "Kind/namespace/name", or "Kind/name" outside namespaces: the form used on the command line and in JSON.
    [[nodiscard]] QString text() const;
    bool operator==(const ObjectId &) const = default;
    std::strong_ordering operator<=>(const ObjectId &other) const;
};

size_t qHash(const GroupKind &type, size_t seed = 0);
size_t qHash(const ObjectId &id, size_t seed = 0);

/// What a store keeps of every object. A typed value derives from it, adds the few fields that its controller reads,
/// and has one of these two constructors. Labels and annotations are left out: they are large, and may be secret.
struct Object
{
    Object() = default;
    Object(const GroupKind &type, const QJsonObject &json);
    Object(const GroupKind &type, JsonView json);

    ObjectId id;
    QString uid;
    QString resourceVersion;
    qint64 generation = 0;
    QDateTime created;
    bool deleting = false;
};

using ObjectPtr = std::shared_ptr<const Object>;
/// Runs on a worker thread. Gives null if \a text is not a JSON object.
using ObjectParser = ObjectPtr (*)(const GroupKind &type, const QByteArray &text);

/// The ObjectParser for a typed value.
template<std::derived_from<Object> T>
ObjectPtr parseAs(const GroupKind &type, const QByteArray &text)
{
    if constexpr (std::constructible_from<T, GroupKind, QJsonObject>) {
        const QJsonDocument json = QJsonDocument::fromJson(text);
        return json.isObject() ? std::make_shared<const T>(type, json.object()) : nullptr;
    } else {
        const JsonTree json(text);
        return json.root().isObject() ? std::make_shared<const T>(type, json.root()) : nullptr;
    }
}

struct Condition
{
    enum class Status { Unknown, True, False };

    /// Reads one entry; \a type is passed in because some APIs key their conditions by it.
    static Condition fromJson(const QString &type, const QJsonObject &json);
    [[nodiscard]] QString statusText() const;
    bool operator==(const Condition &) const = default;

    QString type;
    Status status = Status::Unknown;
    QString reason = {};
    QString message = {};
    QDateTime lastTransition = {};
    qint64 observedGeneration = 0;
};

/// The condition of that type; a missing one counts as Unknown.
Condition findCondition(const QList<Condition> &conditions, const QString &type);

/// From the apiVersion and kind of an object, or of a reference to one.
GroupKind typeOf(const QJsonValue &object);

bool isNamespaceName(const QString &text);
/// Whether it is a DNS subdomain, as the names of most kinds must be.
bool isObjectName(const QString &text);

QDateTime timeFromJson(const QJsonValue &value);
/// RFC 3339 in UTC, with whole seconds.
QString timeText(const QDateTime &time);
/// RFC 3339 in UTC, with the six fractional digits that Leases and Events demand.
QString microTimeText(const QDateTime &time);

} // namespace Pilothouse
