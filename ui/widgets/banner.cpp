#include "ui/widgets/banner.h"

#include "core/base/result.h"
#include "ui/theme/label.h"

#include <QEvent>
#include <QHBoxLayout>
#include <QPushButton>

namespace Pilothouse {
namespace {

constexpr int margin = 12;
constexpr int gap = 6;
/// In the smallest window, this stays clear of the graph's buttons and the detail panel.
constexpr int widest = 580;

} // namespace

Banner::Banner(const QString &name, QWidget *host)
    : QFrame(host)
    , m_text(new Label)
    , m_action(new QPushButton)
    , m_close(new QPushButton(u"×"_s))
{
    setObjectName(name);
    m_text->makeParagraph();
    m_close->setObjectName(u"closeBanner"_s);
    m_close->setAccessibleName(tr("Close"));
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, 8, 6, 8);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_action, 0, Qt::AlignBottom);
    layout->addWidget(m_close, 0, Qt::AlignBottom);
    connect(m_action, &QPushButton::clicked, this, &Banner::actionClicked);
    connect(m_close, &QPushButton::clicked, this, [this] {
        m_isClosed = true;
        refresh();
    });
    host->installEventFilter(this);
    hide();
}

void Banner::present(const QString &text, const QString &action)
{
    if (text.isEmpty() && !m_hasText)
        return;
    // A count or an age that goes up is nothing new.
    const auto wordsOf = [](QString any) { return any.removeIf([](QChar character) { return character.isDigit(); }); };
    m_isClosed = m_isClosed && wordsOf(text) == wordsOf(m_text->text());
    m_hasText = !text.isEmpty();
    m_text->showText(text);
    m_action->setText(action);
    m_action->setHidden(action.isEmpty());
    refresh();
}

bool Banner::eventFilter(QObject *watched, QEvent *event)
{
    if (event->type() == QEvent::Show)
        m_isClosed = false;
    if (event->type() == QEvent::Show || event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest)
        refresh();
    return QFrame::eventFilter(watched, event);
}

void Banner::refresh()
{
    const bool isWanted = m_hasText && !m_isClosed;
    if (isWanted == isHidden())
        setVisible(isWanted);
    stackAll();
}

void Banner::stackAll()
{
    QList<Banner *> banners;
    for (Banner *banner : window()->findChildren<Banner *>()) {
        if (banner->isVisibleTo(window()))
            banners.append(banner);
        else
            banner->m_elevation.reset();
    }
    std::ranges::stable_sort(banners, {}, [](const Banner *banner) { return banner->m_elevation.value_or(INT_MAX); });
    for (int floor = margin; Banner * banner : std::as_const(banners)) {
        const QWidget *host = banner->parentWidget();
        const int width = std::min(widest, host->width() - (2 * margin));
        const int height = std::max(banner->heightForWidth(width), banner->minimumSizeHint().height());
        const int elevation = std::max(floor, banner->m_elevation.value_or(floor));
        banner->m_elevation = elevation;
        banner->setGeometry(margin, host->height() - elevation - height, width, height);
        banner->raise();
        floor = elevation + height + gap;
    }
}

} // namespace Pilothouse
