#pragma once

#include "controllers/kustomizations/apply/chain.h"

#include <QFrame>

class QProgressBar;
class QPushButton;

namespace Pilothouse {

class ApplyChoices;
class DocumentView;
class Label;
class Repository;
class Workspace;

/// Previews a Kustomization against the cluster, with or without its dependencies, and applies it from here.
class ApplyPanel : public QFrame
{
    Q_OBJECT

public:
    ApplyPanel(const Flux::LocalApplier &applier, Workspace &workspace, Repository &repository);
    ~ApplyPanel() override;
    Q_DISABLE_COPY_MOVE(ApplyPanel)

    void present(const ObjectId &id, bool withDependencies);
    /// Lets go of the preview, and of the secret values in it.
    void dismiss();
    [[nodiscard]] bool isApplying() const { return m_work == Work::Applying; }

signals:
    void dismissed();

private:
    enum class Work { None, Previewing, Applying };

    void makeLayout();
    void startPreview();
    Task<> preview(StopToken stop);
    void askAndApply();
    Task<> apply(StopToken stop);
    void refresh();
    [[nodiscard]] QString obstacle() const;

    Flux::LocalApplier m_applier;
    ObjectId m_id;
    Work m_work = Work::None;
    bool m_isSpent = false; ///< The preview has been applied, or could not be finished.
    bool m_hasNewerFiles = false;
    std::unique_ptr<Flux::Chain> m_chain;
    Label *m_title;
    QPushButton *m_back;
    ApplyChoices *m_choices;
    DocumentView *m_plan;
    Label *m_outcome;
    QProgressBar *m_busy;
    Label *m_hint;
    QPushButton *m_stop;
    QPushButton *m_again;
    QPushButton *m_continue;
    QPushButton *m_apply;
    std::unique_ptr<Scope> m_scope;
};

} // namespace Pilothouse
