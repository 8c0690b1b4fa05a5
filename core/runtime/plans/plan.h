#pragma once

#include "core/base/async.h"
#include "core/secrets/masking.h"

namespace Pilothouse {

inline const QString clusterDestination = u"cluster"_s;

enum class Verb {
    Create,
    Update, ///< Replaces the whole object with \c after.
    Patch, ///< Sends only the difference between \c before and \c after.
    Apply, ///< Server-side apply of \c after.
    Delete,
    Exec, ///< Starts a program in a container. It is journalled, but is in no plan.
};

QString verbName(Verb verb);

/// A value that exists only when the step runs, such as a time or a random name. Leaving it to the executor is what
/// lets the same world always give the same plan.
struct LateValue
{
    static LateValue timestamp(FieldPath path);

    FieldPath path;
    QString description; ///< Shown in its place.
    std::function<QString(const QDateTime &now)> make;
};

/// One write. What is shown and what is sent are both derived from \c before and \c after, so they cannot differ;
/// or else what is shown is the server's own dry run of \c body.
struct Step
{
    struct Precondition
    {
        QString uid = {};
        QString resourceVersion = {};
    };

    /// Each field that changes, fit to be shown: secret values are masked and late ones described.
    [[nodiscard]] QList<FieldChange> changes() const;
    /// "Seed/kubermatic/europe", with any secret value in the name masked.
    [[nodiscard]] QString targetId() const;
    /// The same, followed by the subresource if there is one.
    [[nodiscard]] QString targetText() const;
    /// A copy with the late values made.
    [[nodiscard]] Step filledIn(const QDateTime &now) const;
    /// \a text without this step's secret values, which a server may quote when it refuses them.
    [[nodiscard]] QString forDisplay(const QString &text) const;

    Verb verb = Verb::Patch;
    ObjectId target;
    QString reason;
    QJsonObject before = {};
    QJsonObject after = {};
    QString subresource = {};
    Precondition precondition = {};
    QList<LateValue> lateValues = {};
    Secrecy secrecy = {}; ///< Of \c before and \c after.
    QString fieldManager = u"pilothouse"_s;
    bool force = false; ///< For Apply: take fields over from other managers.
    QString destination = clusterDestination;
    QJsonObject body = {}; ///< If set, it is sent as it is, in its own apiVersion.
    QString impersonate = {}; ///< A user to impersonate.
    /// What it removes or overwrites for good, though it is no Delete: "the URL registry.example.com". That makes it a
    /// deletion, which a click asks about and automatic mode leaves alone.
    QString loss = {};
    bool isReversible = false; ///< Its journal entry can be undone. A Delete then has the whole object in \c before.
};

struct WriteReply
{
    QJsonObject object; ///< As it now stands; empty if it is gone.
    QStringList warnings = {};
};

struct StepOutcome
{
    Step step; ///< As sent.
    Result<WriteReply> reply;
};

/// What a stage waits for after its steps.
struct Wait
{
    struct Progress
    {
        bool done = false;
        QString message;
    };

    QString description;
    Duration timeout = 5min;
    /// Asked several times a second, so it reads stores and not the network. An error ends the plan.
    std::function<Result<Progress>(const QList<StepOutcome> &stageOutcomes)> check;
    /// In place of check, for what no store holds. It is asked less and less often, down to every two seconds.
    std::function<Task<Result<Progress>>(StopToken stop)> poll = {};
};

struct Stage
{
    enum class OnError {
        Stop,
        StopAfterStage, ///< Its other steps are still tried.
        CarryOn,
    };

    QList<Step> steps;
    OnError onError = OnError::Stop;
    std::optional<Wait> wait = {};
    std::optional<Error::Kind> stopsAt = {}; ///< Whatever onError says.
    bool needsDryRun = false; ///< All its steps must pass a dry run first.
    /// Gives the writes that record why the plan ended here. Not asked if we ourselves refused, or stopped.
    std::function<QList<Step>(const Error &)> onFailure = {};
};

struct Plan
{
    static Plan of(Step step) { return {{Stage{{std::move(step)}}}}; }

    [[nodiscard]] QList<Step> steps() const;
    [[nodiscard]] bool isEmpty() const { return stages.isEmpty(); }
    /// The targets that it deletes, or from which it takes something for good.
    [[nodiscard]] QList<ObjectId> deletions() const;
    [[nodiscard]] bool hasLoss() const;
    /// Those deletions, for a question: "Secret/shop/old", or "the key PASSWORD of Secret/shop/database".
    [[nodiscard]] QStringList deletionTexts() const;
    /// Whether the same verbs would make the same changes to the same targets.
    [[nodiscard]] bool doesTheSameAs(const Plan &other) const;

    QList<Stage> stages;
    QStringList remarks = {}; ///< What follows from it, and is no write.
    QList<Step> foreseen = {}; ///< What later passes will write, in outline. They are shown, and never sent.
};

/// What running a plan came to.
struct RunReport
{
    QList<StepOutcome> outcomes;
    /// What the last wait said, or the first error.
    Result<QString> result;

    [[nodiscard]] QStringList warnings() const;
};

/// A field's value on one line.
QString valueText(const QJsonValue &value);

} // namespace Pilothouse
