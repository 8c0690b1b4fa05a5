#pragma once

#include "core/base/clock.h"
#include "core/graph/graph.h"
#include "core/health/nextstep.h"

namespace Pilothouse {

/// An object whose own trouble would explain another's.
struct Suspect
{
    enum class Absence {
        Harmless,
        Fatal,
        Reported, ///< Fatal, and someone has said so, which is taken for true if we may not look.
    };

    ObjectId id;
    Link::Kind kind = Link::Kind::Uses;
    Absence absence = Absence::Harmless;
    QString blame = {}; ///< If set, it is at fault for this reason, though it shows none itself.
    QString role = {}; ///< A sentence that goes before its own.
};

/// Where a container's last words are.
struct LogSource
{
    ObjectId pod;
    QString container;
    bool isPrevious = false; ///< Of its last run before this one.
};

/// What one object of any kind says of itself, by the rule for its kind. It holds no secret value.
struct Finding : Object
{
    Finding() = default;
    Finding(const GroupKind &type, const QJsonObject &json);

    /// Whether its trouble may still be no more than a start or a stop.
    [[nodiscard]] bool isExcusedAt(const QDateTime &now) const
    {
        return since.isValid() && grace > 0s && now < since + grace;
    }
    /// Takes in the latest warning about it.
    void addEvent(const QString &reason, const QString &message);

    QString trouble; ///< A sentence. Empty if it has none.
    QString troubleIfHeld; ///< If set, its suspects count though it has no trouble, and this is then said of it.
    QDateTime since;
    Duration grace{};
    bool isSymptom = false; ///< Its trouble only sums up that of what it owns.
    bool isOutage = false; ///< A workload with no ready pod.
    bool isOver = false; ///< A pod that has ended, and will not be started again.
    bool needsEvents = false; ///< Only an Event can tell why.

    QList<Suspect> suspects;
    QMap<QString, QString> selector; ///< Set for a Service, whose trouble is in its endpoints.
    bool needsEndpoints = false;
    QStringList remainingResources; ///< What keeps a namespace from going, as "widgets.example.com".

    QList<ObjectId> owners;
    std::optional<ObjectId> manager;
    QString helmRelease; ///< "namespace/name"
    QList<ObjectId> products;

    QString likeness; ///< Equal for first causes that are one incident.
    NextStep next;
    std::optional<LogSource> log;
};

using FindingPtr = std::shared_ptr<const Finding>;

/// The quotas, policies, webhooks and aggregated APIs that an error of the API server names.
QList<Suspect> suspectsNamedIn(const QString &message, const QString &namespaceName);

} // namespace Pilothouse
