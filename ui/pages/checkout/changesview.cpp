#include "ui/pages/checkout/changesview.h"

#include "controllers/kustomizations/diff/difftext.h"
#include "ui/pages/checkout/checkouttext.h"
#include "ui/pages/repository/repository.h"
#include "ui/theme/label.h"
#include "ui/widgets/zoombutton.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>

namespace Pilothouse {

ChangesView::ChangesView(Repository &repository)
    : m_repository(repository)
    , m_summary(new Label)
    , m_copy(new QPushButton(tr("Copy as Markdown")))
    , m_text(new DocumentView(u"allChanges"_s, tr("Changes")))
{
    m_summary->setObjectName(u"changesSummary"_s);
    m_summary->makeParagraph();
    m_copy->setObjectName(u"copyMarkdown"_s);
    auto *top = new QHBoxLayout;
    top->setContentsMargins(16, 12, 12, 0);
    top->addWidget(m_summary, 1);
    top->addWidget(m_copy);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(m_text, 1);
    new ZoomButton(m_text);
    setFocusProxy(m_text);

    connect(m_copy, &QPushButton::clicked, this, [this] {
        const Flux::RenderDiff diff = m_repository.checkout()->diff().value_or(Flux::RenderDiff());
        QGuiApplication::clipboard()->setText(Flux::diffAsMarkdown(diff, m_repository.base()));
    });
    connect(m_text, &DocumentView::linkClicked, this,
            [this](const QVariant &link) { m_repository.openInEditor(link.value<Location>()); });
    connect(&repository, &Repository::changed, this, &ChangesView::refresh);
}

void ChangesView::showEvent(QShowEvent *event)
{
    QFrame::showEvent(event);
    refresh();
}

void ChangesView::refresh()
{
    const Flux::LiveCheckout *live = m_repository.checkout();
    if (!live || !isVisible())
        return;
    const QString &base = live->base();
    m_copy->setEnabled(!base.isEmpty() && live->diff() && !live->isBusy());
    if (base.isEmpty())
        m_summary->showText(tr("Name a Git ref to compare with, above. HEAD shows what you have not committed."));
    else if (live->isBusy())
        m_summary->showText(tr("Comparing with %1…").arg(base));
    else if (live->diff())
        m_summary->showText(live->diff()->summary(base));
    else
        m_summary->showText(tr("There is nothing to compare with."));
    m_text->setParagraphs(describeChanges(live->diff().value_or(Flux::RenderDiff())));
}

} // namespace Pilothouse
