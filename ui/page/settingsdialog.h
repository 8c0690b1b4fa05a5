#pragma once

#include "ui/page/embeddedcontroller.h"

#include <QDialog>

namespace Pilothouse {

class Label;

/// One controller's settings for the open context. Show it with open(); it deletes itself.
class SettingsDialog : public QDialog
{
    Q_OBJECT

public:
    SettingsDialog(QWidget *parent, const EmbeddedController &controller);

    void accept() override;

private:
    [[nodiscard]] Result<TunableValues> changes() const;

    EmbeddedController m_controller;
    QList<Tunable> m_tunables;
    TunableValues m_values;
    Label *m_fault;
};

} // namespace Pilothouse
