#include "ui/detail/inspector.h"

#include "ui/detail/detailpanel.h"

namespace Pilothouse {

Inspector::Inspector(Session &session, Furnisher furnish)
    : m_session(session)
    , m_furnish(std::move(furnish))
{
    setMinimumWidth(320);
}

void Inspector::present(const ObjectId &id)
{
    if (std::exchange(m_id, id) == id)
        return;
    attend();
    refresh();
}

void Inspector::attend()
{
    for (Reconciler *reconciler : m_session.reconcilers())
        reconciler->attendTo([id = m_id](const ObjectId &any) { return any == id; });
}

void Inspector::refresh()
{
    DetailPanel *panel = panelOf(m_session.authorityOn(m_id));
    if (panel->shown() != m_id)
        panel->present(m_id);
    setCurrentWidget(panel);
}

DetailPanel *Inspector::panelOf(Reconciler *reconciler)
{
    DetailPanel *&panel = m_panels[reconciler];
    if (!panel) {
        panel = new DetailPanel(m_session, reconciler);
        m_furnish(*panel);
        addWidget(panel);
        connect(panel, &DetailPanel::causeClicked, this, &Inspector::causeClicked);
        connect(panel, &DetailPanel::ownPageRequested, this, &Inspector::ownPageRequested);
    }
    return panel;
}

} // namespace Pilothouse
