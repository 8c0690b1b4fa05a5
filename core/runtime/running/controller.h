#pragma once

#include "core/graph/graph.h"
#include "core/health/nextstep.h"
#include "core/kube/watch/feedstatus.h"
#include "core/runtime/running/counterpart.h"
#include "core/runtime/writing/eventrecorder.h"

#include "core/objects/moment.h"
#include <QVariant>

namespace Pilothouse {

/// Something worth showing about a row. Those that ControllerInfo::columns names are in the table too.
struct Fact
{
    QString label;
    QVariant value; ///< Text, a number or a QDateTime.
    QString note = {}; ///< Such as "stale".
    bool standsOut = false;

    /// A time is given as its distance from \a now.
    [[nodiscard]] QString text(const QDateTime &now) const;
    /// A time in full, in the user's zone. Anything else as it is.
    [[nodiscard]] QString exactText() const;
};

/// Few rows have an error, and room for one in each would double their size.
using ErrorPtr = std::shared_ptr<const Error>;

/// What a pass makes of one row. The result of a pure function of what was gathered.
struct Decision : Node
{
    [[nodiscard]] Fact fact(const QString &label) const;
    /// Automatic mode leaves such a plan alone.
    [[nodiscard]] bool needsAPerson() const { return isManualOnly || plan.hasLoss(); }

    Plan plan = {};
    ErrorPtr refusal = {}; ///< Why there can be no plan until the user does something.
    bool isManualOnly = false; ///< Its plan runs only when this row is asked for by itself.
    bool awaitsChange = false; ///< Someone else is about to act. A run that was asked for waits, and goes on.
    std::optional<Duration> recheckAfter = {};
    bool listed = true; ///< False for an object that is in the graph only because a row needs it.
    QString uid = {}; ///< Empty if it is not an object in the cluster.
    QList<Product> products = {};
    QList<Fact> facts = {};
    QList<Condition> conditions = {};
    NextStep next = {}; ///< For when it is a first cause.
    ErrorPtr gatherError = {}; ///< Set by the reconciler when the last pass could not do its reads.
};

/// A one-shot plan that the user may ask for. It never makes a row drifted.
struct Action
{
    QString name;
    QString label;
    Result<Plan> plan; ///< Or why it cannot be done now.
    bool leadsToReconcile = false; ///< The row's own passes follow it, as after a click on Reconcile.
};

/// What follows from running a row's plan.
struct Conclusion
{
    bool retry = false; ///< With back-off. Otherwise the row is looked at again after Decision::recheckAfter.
    QList<EventNote> events = {};
    bool needsAnotherPass = false; ///< A step has failed, and the next plan records that. A run goes on to it.
    std::optional<State> showsAs = {}; ///< The row has this state, and the run's error, until its next pass.
    std::optional<Duration> recheckAfter = {}; ///< In place of the decision's.
};

/// The label of the fact that tells a table's kinds apart.
inline const QString kindLabel = u"Kind"_s;

/// Some of a controller's rows, by their kinds.
struct RowGroup
{
    QString name; ///< On the command line.
    QString title;
    QString noun;
    QList<GroupKind> kinds = {}; ///< Empty for all.

    [[nodiscard]] bool has(const ObjectId &id) const { return kinds.isEmpty() || kinds.contains(id.type); }
};

struct ControllerInfo
{
    QString name; ///< On the command line.
    QString title;
    QString noun; ///< What one row is.
    QStringList columns;
    QString counterpartName;
    /// If set, the controller only watches: "reconcile" means this action, and there is no automatic mode.
    QString reconcileAction = {};
    int concurrentPasses = 4;
    /// A pass calls on someone else, so outside automatic mode only the rows that the user attends to get one.
    bool checksOnRequest = false;
    QList<RowGroup> groups = {}; ///< Set if its table has several kinds.
    /// The names and labels of the actions that may be taken on several rows at once, besides reconciling.
    QList<std::pair<QString, QString>> batchActions = {};
    /// Their messages, and the Events about them, may quote secret values.
    QList<GroupKind> quotingKinds = {};
};

/// What is particular to one controller. It reads and decides; it has no way to write.
class Controller : public QObject
{
    Q_OBJECT

public:
    /// No value if the row no longer exists.
    using PassResult = Result<std::optional<Decision>>;

    [[nodiscard]] virtual ControllerInfo info() const = 0;

    /// Opens its stores. Not called until a page or a command needs the controller.
    virtual void start() = 0;
    /// Stays Loading until changed() has named every row.
    [[nodiscard]] virtual FeedStatus status() const = 0;
    [[nodiscard]] virtual Presence counterpart() const = 0;

    /// Gathers what the row needs as it stands now, and decides.
    virtual Task<PassResult> pass(ObjectId id, StopToken stop) = 0;
    /// With checksOnRequest, stands in for the pass of a row that nobody attends to. No value to have one anyway.
    [[nodiscard]] virtual std::optional<Decision> observe(const ObjectId &id);
    /// The user has clicked, so the row's next pass must use nothing that an earlier one gathered.
    virtual void invalidateCache(const ObjectId &id);
    /// What to show while a row's first pass is under way.
    [[nodiscard]] virtual Decision placeholder(const ObjectId &id) const;
    /// By default a failed plan is retried.
    [[nodiscard]] virtual Conclusion conclude(const Decision &decision, const RunReport &report);
    /// An error while the controller must only observe, with the reason.
    [[nodiscard]] virtual Result<> mayReconcile() const;
    /// Whether automatic mode and --all may be let loose on those namespaces. None stands for all.
    [[nodiscard]] virtual Result<> mayWriteThroughout(const QStringList &namespaces) const;
    [[nodiscard]] virtual QList<Action> actions(const ObjectId &id) const;
    /// What its objects remember of their past.
    [[nodiscard]] virtual QList<Moment> moments() const { return {}; }
    /// What this controller can tell of the secrets in any object of the cluster. It is asked even before start().
    virtual Task<Secrecy> secrecyOf(QJsonObject object, StopToken stop);

signals:
    /// These rows need a pass.
    void changed(const QList<Pilothouse::ObjectId> &ids);
    /// status() or counterpart() is different.
    void statusChanged();
};

} // namespace Pilothouse
