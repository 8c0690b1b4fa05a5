#pragma once

#include "core/runtime/running/reconciler.h"

namespace Pilothouse {

/// The runs that the user has started on a page. They carry on, and their outcomes stay, when the selection moves.
class JobBoard : public QObject
{
    Q_OBJECT

public:
    struct Job
    {
        enum class Phase { None, Running, Succeeded, Failed };

        Phase phase = Phase::None;
        QString text = {};
    };

    explicit JobBoard(Reconciler &reconciler);
    ~JobBoard() override;
    Q_DISABLE_COPY_MOVE(JobBoard)

    [[nodiscard]] Job job(const ObjectId &id) const { return m_jobs.value(id); }
    void start(const ManualRun &request);
    void cancel(const ObjectId &id);

signals:
    void changed();

private:
    Task<> run(ManualRun request, StopToken stop);
    void setJob(const ObjectId &id, const Job &job);

    Reconciler &m_reconciler;
    QHash<ObjectId, Job> m_jobs;
    QHash<ObjectId, Scope *> m_running; ///< Each lives in the frame of its run().
    Scope m_scope;
};

} // namespace Pilothouse
