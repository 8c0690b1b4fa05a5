#pragma once

#include "controllers/kustomizations/apply/chain.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QRadioButton;

namespace Pilothouse {

class Label;
class Repository;
class Workspace;

/// What the user decides about a local apply: its source, its extent, and whatever its preview asks for.
class ApplyChoices : public QWidget
{
    Q_OBJECT

public:
    ApplyChoices(Workspace &workspace, Repository &repository);

    /// Forgets every override, and starts from the cluster's artifact. Only a click chooses the checkout.
    void reset(bool withDependencies);
    [[nodiscard]] bool usesCheckout() const;
    /// Takes the checkout as it is now, and says which commit that is.
    Task<Result<Flux::Choices>> take(StopToken stop);
    /// Shows the fields that \a chain needs filled in, and hides the others.
    void askAbout(const Flux::Chain &chain);

signals:
    void changed();

private:
    void followRepository();
    void chooseContext(const QString &name);

    Workspace &m_workspace;
    Repository &m_repository;
    Flux::Choices m_choices;
    QString m_configMap; ///< For which a context is asked.
    QRadioButton *m_artifact;
    QRadioButton *m_checkout;
    Label *m_origin;
    QCheckBox *m_withDependencies;
    QLineEdit *m_override;
    QComboBox *m_context;
};

} // namespace Pilothouse
