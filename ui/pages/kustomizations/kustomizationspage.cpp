#include "ui/pages/kustomizations/kustomizationspage.h"

#include "controllers/kustomizations/status/analyse.h"
#include "ui/detail/detailpanel.h"
#include "ui/pages/graph/graphpane.h"
#include "ui/pages/kustomizations/applypanel.h"
#include "ui/pages/release/fluxdetails.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPushButton>

namespace Pilothouse {

KustomizationsPage::KustomizationsPage(const EmbeddedController &embedded, const Flux::LocalApplier &applier,
                                       Repository &repository)
    : ControllerPage(embedded)
    , m_graph(new GraphPane)
{
    addView(m_graph, tr("Graph"));
    addAutomaticSwitch(applier.reconciler);
    connect(this, &ControllerPage::graphChanged, m_graph, [this](const Graph &graph) {
        GraphExtras extras;
        for (const Decision &row : reconciler().rows()) {
            for (const Product &product : row.id.type == Flux::helmReleaseKind ? row.products : QList<Product>())
                extras.products[row.id].append(product.id);
        }
        m_graph->setGraph(graph, extras);
    });
    connect(this, &ControllerPage::filterChanged, m_graph, &GraphPane::setFilter);
    connect(this, &ControllerPage::selected, m_graph, &GraphPane::setSelected);
    connect(m_graph, &GraphPane::picked, this, &ControllerPage::select);
    connect(filter(), &QLineEdit::returnPressed, this, [this] {
        if (!isTableInView())
            m_graph->pickNextMatch();
    });
    addFluxDetails(embedded.session, repository, *panel());
    offerToApply(new ApplyPanel(applier, embedded.workspace, repository));
}

void KustomizationsPage::offerToApply(ApplyPanel *apply)
{
    auto *offers = new QWidget;
    auto *layout = new QHBoxLayout(offers);
    layout->setContentsMargins(16, 0, 16, 14);
    layout->setSpacing(6);
    for (const bool withDependencies : {false, true}) {
        auto *button = new QPushButton(withDependencies ? tr("Apply with dependencies…") : tr("Apply from here…"));
        button->setObjectName(withDependencies ? u"applyChain"_s : u"applyAlone"_s);
        button->setToolTip(tr("Shows first what would change. Flux is not asked."));
        layout->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, apply, withDependencies] {
            replacePanel(apply);
            apply->present(panel()->shown(), withDependencies);
        });
    }
    panel()->addUnderActions(offers);
    apply->setParent(this);
    apply->hide();

    connect(apply, &ApplyPanel::dismissed, this, [this] { replacePanel(panel()); });
    connect(this, &ControllerPage::selected, this, [offers, apply](const ObjectId &id) {
        offers->setVisible(id.type == Flux::kustomizationKind);
        if (!apply->isHidden() && !apply->isApplying())
            apply->dismiss();
    });
}

QList<Node> KustomizationsPage::nodes() const
{
    return Flux::worthDrawing(reconciler().nodes());
}

bool KustomizationsPage::isSettled() const
{
    return ControllerPage::isSettled() && !m_graph->isArranging();
}

} // namespace Pilothouse
