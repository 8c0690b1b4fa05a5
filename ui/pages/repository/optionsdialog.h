#pragma once

#include "ui/pages/repository/repository.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QPlainTextEdit;

namespace Pilothouse {

class Label;

/// What a checkout cannot say for itself: its source root, other sources, a cluster's variables and its Flux.
/// Show it with open(). It deletes itself.
class OptionsDialog : public QDialog
{
    Q_OBJECT

public:
    OptionsDialog(Repository &repository, QWidget *parent);

    void accept() override;

private:
    Result<> apply();

    Repository &m_repository;
    Flux::Target m_target;
    QPlainTextEdit *m_variables;
    QLineEdit *m_root;
    QPlainTextEdit *m_sources;
    QComboBox *m_version;
    QLineEdit *m_clusterObjects;
    QCheckBox *m_rendersCharts;
    QCheckBox *m_checksSchemas;
    QCheckBox *m_isOffline;
    Label *m_fault;
};

} // namespace Pilothouse
