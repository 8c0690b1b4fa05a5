#pragma once

#include "controllers/kustomizations/installed/valueorigins.h"
#include "controllers/kustomizations/survey/report.h"
#include "ui/tabs/objecttab.h"
#include "ui/widgets/documentview.h"

class QButtonGroup;
class QComboBox;

namespace Pilothouse {

class Repository;

/// A HelmRelease as Helm's own storage has it, and how the cluster and the next upgrade differ from that.
class ReleaseTab : public ObjectTab
{
    Q_OBJECT

public:
    ReleaseTab(Session &session, Repository &repository);

    [[nodiscard]] bool suits(const ObjectId &id) const override;

protected:
    void clear() override;
    Task<> load(StopToken stop) override;

private:
    enum Section { Revisions, Values, Objects, Drift, Upgrade };
    enum UpgradeSource { FromCheckout, FromCluster };
    using Text = QList<Paragraph>;

    QWidget *makeComparisonBar();
    void showControls();
    void startOver();
    [[nodiscard]] std::optional<Flux::Row> rowInCheckout() const;

    Task<Text> describe(Section section, StopToken stop);
    Task<Text> describeRevisions(Flux::HelmStorage storage, StopToken stop);
    Task<Text> describeObjects(Flux::StoredRelease revision, StopToken stop);
    Task<Text> describeUpgrade(Flux::HelmStorage storage, StopToken stop);
    void offer(const QList<Flux::ReleaseRevision> &revisions);

    Session &m_session;
    Repository &m_repository;
    QButtonGroup *m_sections;
    QComboBox *m_from;
    QComboBox *m_to;
    QWidget *m_comparisonBar;
    QComboBox *m_upgradeSource;
    DocumentView *m_text;
    bool m_hasChosenRevisions = false;
};

} // namespace Pilothouse
