#pragma once

#include "core/session/session.h"

#include <QStackedWidget>

namespace Pilothouse {

class DetailPanel;

/// The panel for any object of the cluster: its own controller's, with the fix, or else one that only shows it.
class Inspector : public QStackedWidget
{
    Q_OBJECT

public:
    /// Adds to a new panel what the application knows beyond the session.
    using Furnisher = std::function<void(DetailPanel &)>;

    Inspector(Session &session, Furnisher furnish);

    [[nodiscard]] const ObjectId &shown() const { return m_id; }
    void present(const ObjectId &id);
    void refresh();
    /// Has the object's controller check it, if that checks only on request.
    void attend();

signals:
    void causeClicked(const Pilothouse::ObjectId &id);
    void ownPageRequested(const Pilothouse::ObjectId &id);

private:
    DetailPanel *panelOf(Reconciler *reconciler);

    Session &m_session;
    Furnisher m_furnish;
    ObjectId m_id;
    QHash<const Reconciler *, DetailPanel *> m_panels;
};

} // namespace Pilothouse
