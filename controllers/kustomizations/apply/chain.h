#pragma once

#include "controllers/kustomizations/apply/applycontroller.h"
#include "core/session/session.h"

namespace Pilothouse::Flux {

/// A session's means of doing kustomize-controller's work.
struct LocalApplier
{
    static LocalApplier addTo(Session &session, const Planner::Options &options);
    /// Starts it if need be. Until this ends, it cannot tell whether Flux is running.
    [[nodiscard]] Task<> load(StopToken stop) const;

    Session &session;
    ApplyController &controller;
    Reconciler &reconciler;
};

/// Kustomizations that the user previews and then applies, in Flux's order.
class Chain : public QObject
{
    Q_OBJECT

public:
    struct Member
    {
        enum class Phase { Previewed, Running, Paused, Done, Failed };

        Preview preview;
        Phase phase = Phase::Previewed;
        QString progress = {};
        RunReport report = {};
    };

    Chain(const LocalApplier &applier, Choices choices);

    [[nodiscard]] const QList<Member> &members() const { return m_members; }
    /// The steps and remarks of all that can be applied and have not been.
    [[nodiscard]] Plan plan() const;
    /// Why none of it may be applied.
    [[nodiscard]] Result<> permission() const;
    /// Null unless run() has stopped at a health check that cannot be evaluated.
    [[nodiscard]] const Member *paused() const;

    /// Those of the checkout if there is one, or else of the cluster. An empty \a namespaceName stands for all.
    Task<Result<QList<ObjectId>>> known(QString namespaceName, StopToken stop);
    /// Without those that are suspended, those that are in a file but that no parent emits, and those whose source is
    /// not the checkout.
    Task<Result<QList<ObjectId>>> activeAmong(QList<ObjectId> ids, StopToken stop);
    /// Call it once. A target that does not exist is an error.
    Task<Result<>> preview(QList<ObjectId> targets, StopToken stop);
    /// Plans each again, and applies it only if that does no more than was previewed. One that fails holds back only
    /// those that need it.
    Task<> run(WriteOrigin::Trigger trigger, StopToken stop);
    /// The next run() passes over the check at which the last one paused.
    void waive();

signals:
    void changed();
    /// activeAmong() has left out one whose source is not the checkout.
    void passedOver(const Pilothouse::ObjectId &id, const QString &why);
    void progressed(const Pilothouse::ObjectId &id, const QString &text);

private:
    struct Ordering
    {
        QSet<ObjectId> targets;
        QSet<ObjectId> seen = {};
        QList<ObjectId> order = {};
    };

    Task<Result<>> previewInOrder(Ordering ordering, Round round, StopToken stop);
    /// The Kustomization of the checkout that makes a ConfigMap or Secret, if the cluster lacks that and it may be
    /// added.
    Task<std::optional<ObjectId>> makerOfAbsent(ObjectId variables, StopToken stop);
    Task<> visit(ObjectId id, Ordering *ordering, Round *round, StopToken stop);
    Task<Result<Pass>> nextPassOf(Member *member, Result<Round> *round, StopToken stop);
    /// False if the chain pauses there.
    bool noteEnd(Member &member, const RunReport &report, Result<Round> &round);

    Session &m_session;
    ApplyController &m_controller;
    Reconciler &m_reconciler;
    Choices m_choices;
    QList<Member> m_members;
    QSet<ObjectId> m_dependencies; ///< The members that were not asked for by name.
};

} // namespace Pilothouse::Flux
