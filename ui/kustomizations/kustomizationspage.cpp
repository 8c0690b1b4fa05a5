#include "ui/kustomizations/kustomizationspage.h"

#include "ui/kustomizations/graphpane.h"

#include <QLineEdit>

namespace Pilothouse {

KustomizationsPage::KustomizationsPage(Session &session, Reconciler &reconciler)
    : ControllerPage(session, reconciler)
    , m_graph(new GraphPane)
{
    addView(m_graph, tr("Graph"));
    connect(this, &ControllerPage::graphChanged, m_graph, [this](const Graph &graph) { m_graph->setGraph(graph); });
    connect(this, &ControllerPage::filterChanged, m_graph, &GraphPane::setFilter);
    connect(this, &ControllerPage::selected, m_graph, &GraphPane::setSelected);
    connect(m_graph, &GraphPane::picked, this, &ControllerPage::select);
    connect(filter(), &QLineEdit::returnPressed, this, [this] {
        if (!isTableInView())
            m_graph->pickNextMatch();
    });
}

bool KustomizationsPage::isSettled() const
{
    return ControllerPage::isSettled() && !m_graph->isArranging();
}

} // namespace Pilothouse
