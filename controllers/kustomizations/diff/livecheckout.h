#pragma once

#include "controllers/kustomizations/diff/clustercrds.h"
#include "controllers/kustomizations/diff/renderdiff.h"
#include "controllers/kustomizations/render/renderer.h"

#include <QFileSystemWatcher>
#include <QPointer>
#include <QTimer>

namespace Pilothouse::Flux {

/// Keeps the render of a checkout, and its difference from a Git ref, up to date while the user edits.
class LiveCheckout : public QObject
{
    Q_OBJECT

public:
    LiveCheckout(Target target, const BuildOptions &options);
    ~LiveCheckout() override;
    Q_DISABLE_COPY_MOVE(LiveCheckout)

    [[nodiscard]] const Target &target() const { return m_target; }
    [[nodiscard]] const Builder &builder() const { return m_renderer->builder(); }
    /// It has the builds of the last render in memory.
    [[nodiscard]] std::shared_ptr<Renderer> renderer() const { return m_renderer; }
    /// Or why it cannot be read.
    [[nodiscard]] const Result<Checkout> &checkout() const { return m_checkout; }
    /// During a render, nodes that are not decided yet keep what they had.
    [[nodiscard]] const Report &report() const { return m_report; }
    [[nodiscard]] bool isBusy() const { return m_isRendering || m_settle.isActive(); }
    /// How many Kustomizations and makers of the render under way are decided, and how many there are.
    [[nodiscard]] std::pair<qsizetype, qsizetype> progress() const { return m_progress; }
    /// Likewise for its fetches.
    [[nodiscard]] std::pair<qsizetype, qsizetype> fetchProgress() const { return m_fetchProgress; }
    /// Why the report may be out of date, if it may be.
    [[nodiscard]] const QString &caveat() const { return m_caveat; }

    [[nodiscard]] const QString &base() const { return m_base; }
    /// Empty to compare with nothing. No Git ref starts with "./", so that is another entry, from the top.
    void setBase(const QString &ref);
    /// Empty until there is a base, and it has been rendered.
    [[nodiscard]] const Result<RenderDiff> &diff() const { return m_diff; }

    /// Null for none. It need not outlive this.
    void setClusterCrds(ClusterCrds *crds);

    void refresh();
    /// Also asks the servers again what each tag, branch and range stands for.
    void refetch();
    void cancel();

signals:
    void changed();
    void fileSaved();

private:
    Task<> renderAndCompare(StopToken stop);
    Task<Result<Report>> renderBase(Checkout checkout, StopToken stop);
    Task<Result<RenderDiff>> compare(Checkout checkout, StopToken stop);
    Task<> watch(Checkout checkout, StopToken stop);
    void showProgress(Report partial);

    Target m_target;
    QString m_base;
    std::shared_ptr<Renderer> m_renderer;
    Result<Checkout> m_checkout;
    Report m_report;
    Result<RenderDiff> m_diff;
    std::pair<qsizetype, qsizetype> m_progress;
    std::pair<qsizetype, qsizetype> m_fetchProgress;
    QPointer<ClusterCrds> m_clusterCrds;
    QString m_caveat;
    bool m_isRendering = false;
    QFileSystemWatcher m_watcher;
    QTimer m_settle;
    std::unique_ptr<Scope> m_scope;
};

} // namespace Pilothouse::Flux
