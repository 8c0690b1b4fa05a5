#include "ui/pages/overview/inspector.h"

#include "core/objects/kinds.h"
#include "ui/detail/detailpanel.h"
#include "ui/detail/objectsummary.h"
#include "ui/tabs/detailtabs.h"

#include <QBoxLayout>

namespace Pilothouse {

Inspector::Inspector(Session &session)
    : m_session(session)
    , m_blank(new QWidget)
    , m_plain(new QWidget)
    , m_summary(new ObjectSummary)
    , m_tabs(new DetailTabs(session))
{
    setMinimumWidth(320);
    m_tabs->hidePlanAndStatus();
    auto *layout = new QVBoxLayout(m_plain);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_summary);
    layout->addWidget(m_tabs, 1);
    addWidget(m_blank);
    addWidget(m_plain);
    connect(m_summary, &ObjectSummary::causeClicked, this, &Inspector::causeClicked);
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
    const Incidents::CauseMap &map = m_session.tracer().map();
    const auto node = map.graph().nodes().constFind(m_id);
    if (node == map.graph().nodes().cend()) {
        setCurrentWidget(m_blank);
        return;
    }
    if (Reconciler *own = m_session.authorityOn(m_id)) {
        DetailPanel *panel = panelOf(*own);
        if (panel->shown() != m_id)
            panel->present(m_id);
        panel->setGraph(map.graph());
        setCurrentWidget(panel);
        return;
    }
    Decision plain{*node};
    plain.uid = map.uidOf(m_id);
    m_summary->present(plain);
    m_summary->showRelations(m_id, map.graph());
    m_tabs->present(plain);
    setCurrentWidget(m_plain);
}

DetailPanel *Inspector::panelOf(Reconciler &reconciler)
{
    DetailPanel *&panel = m_panels[&reconciler];
    if (!panel) {
        panel = new DetailPanel(m_session, reconciler);
        addWidget(panel);
        connect(panel, &DetailPanel::causeClicked, this, &Inspector::causeClicked);
    }
    return panel;
}

} // namespace Pilothouse
