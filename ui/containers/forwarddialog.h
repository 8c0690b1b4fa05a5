#pragma once

#include "core/session/session.h"

#include <QDialog>

class QComboBox;
class QLineEdit;

namespace Pilothouse {

class Label;

/// Asks which port of an object to forward, and opens that. Show it with open(); it deletes itself.
class ForwardDialog : public QDialog
{
    Q_OBJECT

public:
    ForwardDialog(QWidget *parent, Session &session, ObjectId id);

private:
    Task<> offerPorts(StopToken stop);
    Task<> forward(StopToken stop);
    [[nodiscard]] int chosenPort() const;

    Session &m_session;
    ObjectId m_id;
    QComboBox *m_port;
    QLineEdit *m_localPort;
    Label *m_fault;
    Scope m_scope;
};

} // namespace Pilothouse
