#pragma once

#include "core/session/session.h"

#include <QStackedWidget>

namespace Pilothouse {

class DetailPanel;
class DetailTabs;
class ObjectSummary;

/// The panel for any object on the map of causes: its own controller's, with the fix, or else one that only shows it.
class Inspector : public QStackedWidget
{
    Q_OBJECT

public:
    explicit Inspector(Session &session);

    [[nodiscard]] const ObjectId &shown() const { return m_id; }
    void present(const ObjectId &id);
    void refresh();
    /// Has the object's controller check it, if that checks only on request.
    void attend();

signals:
    void causeClicked(const Pilothouse::ObjectId &id);

private:
    DetailPanel *panelOf(Reconciler &reconciler);

    Session &m_session;
    ObjectId m_id;
    QWidget *m_blank;
    QWidget *m_plain;
    ObjectSummary *m_summary;
    DetailTabs *m_tabs;
    QHash<const Reconciler *, DetailPanel *> m_panels;
};

} // namespace Pilothouse
