#include "ui/detail/jobboard.h"

namespace Pilothouse {

JobBoard::JobBoard(Reconciler &reconciler)
    : m_reconciler(reconciler)
{
}

JobBoard::~JobBoard()
{
    disconnect(); // The jobs end next, and whoever listens is already going.
}

void JobBoard::start(const ManualRun &request)
{
    if (!m_running.contains(request.id))
        run(request, m_scope.token());
}

void JobBoard::cancel(const ObjectId &id)
{
    if (Scope *scope = m_running.value(id))
        scope->stop();
}

Task<> JobBoard::run(ManualRun request, StopToken stop)
{
    const ObjectId id = request.id;
    Scope scope(stop);
    m_running.insert(id, &scope);
    setJob(id, {Job::Phase::Running, tr("Checking that the plan still holds…")});
    request.onProgress = [this, id](const QString &text) { setJob(id, {Job::Phase::Running, text}); };
    const RunReport report = co_await m_reconciler.run(request, scope.token());
    m_running.remove(id);

    QStringList lines{report.result ? tr("Done. %1").arg(*report.result) : report.result.error().text()};
    for (const QString &warning : report.warnings())
        lines.append(tr("The server warns: %1").arg(warning));
    setJob(id, {report.result ? Job::Phase::Succeeded : Job::Phase::Failed, lines.join(u'\n')});
}

void JobBoard::setJob(const ObjectId &id, const Job &job)
{
    m_jobs.insert(id, job);
    emit changed();
}

} // namespace Pilothouse
