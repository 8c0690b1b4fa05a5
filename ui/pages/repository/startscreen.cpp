#include "ui/pages/repository/startscreen.h"

#include "core/base/text.h"
#include "ui/pages/repository/repository.h"
#include "ui/theme/label.h"

#include <QBoxLayout>
#include <QListWidget>

namespace Pilothouse {

StartScreen::StartScreen(Repository &repository)
    : m_repository(repository)
    , m_notice(new NoticeScreen)
    , m_chooser(new QWidget)
    , m_entries(new QListWidget)
{
    auto *title = new Label(tr("Choose a cluster"));
    title->setObjectName(u"noticeTitle"_s);
    m_entries->setObjectName(u"entries"_s);
    m_entries->setAccessibleName(tr("Cluster entries"));
    m_entries->setCursor(Qt::PointingHandCursor);
    m_entries->setFixedSize(440, 240);
    auto *chooser = new QVBoxLayout(m_chooser);
    chooser->addStretch();
    chooser->addWidget(title, 0, Qt::AlignHCenter);
    chooser->addWidget(new Label(tr("This repository has several. Your choice is remembered."), Label::Tone::Muted), 0,
                       Qt::AlignHCenter);
    chooser->addSpacing(8);
    chooser->addWidget(m_entries, 0, Qt::AlignHCenter);
    chooser->addStretch();

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_notice);
    layout->addWidget(m_chooser);

    const auto choose = [this](const QModelIndex &index) {
        if (!m_repository.checkout())
            m_repository.chooseEntry(m_repository.entries().value(index.row()));
    };
    connect(m_entries, &QListWidget::clicked, this, choose);
    connect(m_entries, &QListWidget::activated, this, choose);
    connect(m_notice, &NoticeScreen::actionClicked, this, &StartScreen::openRequested);
}

bool StartScreen::refresh()
{
    const bool mustChoose = !m_repository.checkout() && !m_repository.folder().isEmpty();
    const std::optional<Notice> shown = mustChoose ? std::nullopt : notice();
    m_chooser->setVisible(mustChoose);
    m_notice->setVisible(shown.has_value());
    if (shown)
        m_notice->present(*shown);
    if (mustChoose) {
        m_entries->clear();
        for (const QString &entry : m_repository.entries())
            m_entries->addItem(oneLine(entry));
        m_entries->setCurrentRow(0);
        m_entries->setFocus();
    }
    return mustChoose || shown;
}

std::optional<Notice> StartScreen::notice() const
{
    const QString open = tr("Open Repository…");
    const Flux::LiveCheckout *live = m_repository.checkout();
    const Result<> outcome = live ? live->checkout().transform([](const auto &) {}) : m_repository.outcome();
    if (!outcome)
        return Notice{State::Failed, tr("The repository cannot be rendered"), outcome.error().message,
                      outcome.error().advice, open};
    if (live && !live->report().rows.isEmpty())
        return std::nullopt;
    if (m_repository.isOpening() || (live && live->isBusy()))
        return Notice{State::Pending, tr("Reading the repository…")};
    if (live) {
        return Notice{
            State::Skipped, tr("No Flux Kustomizations"), tr("None was found in %1.").arg(live->target().entry),
            tr("Open the top of a Flux repository, or the folder that a cluster was bootstrapped with."), open};
    }
    return Notice{State::Skipped, tr("No repository is open"),
                  tr("Open a Flux repository to render it as Flux would, find what is broken before you push, and see "
                     "what a branch changes."),
                  tr("It needs no cluster, and changes nothing in your checkout."), open};
}

} // namespace Pilothouse
