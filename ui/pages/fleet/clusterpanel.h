#pragma once

#include "core/session/workspace.h"

#include <QWidget>

namespace Pilothouse {

class Inspector;

/// The usual panel for an object of one cluster of the fleet, under that cluster's name, colour, identity and lock.
class ClusterPanel : public QWidget
{
    Q_OBJECT

public:
    /// It must go before \a session does.
    ClusterPanel(Session &session, Workspace &workspace);

    void present(const ObjectId &id);

signals:
    void windowRequested();
    void failed(const Pilothouse::Error &error);

private:
    Session &m_session;
    Inspector *m_inspector;
};

} // namespace Pilothouse
