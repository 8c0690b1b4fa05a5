#include "ui/widgets/noticescreen.h"

#include "core/base/result.h"
#include "ui/theme/label.h"
#include "ui/theme/stateglyph.h"

#include <QBoxLayout>
#include <QPushButton>

namespace Pilothouse {

NoticeScreen::NoticeScreen()
    : m_glyph(new Label)
    , m_title(new Label)
    , m_cause(new Label)
    , m_advice(new Label({}, Label::Tone::Muted))
    , m_action(new QPushButton)
{
    m_title->setObjectName(u"noticeTitle"_s);
    m_cause->setObjectName(u"noticeCause"_s);
    m_action->setObjectName(u"noticeAction"_s);
    connect(m_action, &QPushButton::clicked, this, &NoticeScreen::actionClicked);

    auto *column = new QVBoxLayout;
    column->setSpacing(10);
    column->addStretch(2);
    column->addWidget(m_glyph);
    for (Label *label : {m_title, m_cause, m_advice}) {
        label->makeParagraph();
        column->addWidget(label);
    }
    column->addWidget(m_action, 0, Qt::AlignLeft);
    column->addStretch(3);

    auto *row = new QHBoxLayout(this);
    row->addStretch(1);
    row->addLayout(column, 2);
    row->addStretch(1);
}

void NoticeScreen::present(const Notice &notice)
{
    const QIcon icon = notice.picture.isNull() ? stateIcon(notice.glyph) : notice.picture;
    // A label has the whole window laid out again for any picture, even the one that it has.
    if (const QPixmap picture = icon.pixmap(QSize(32, 32), devicePixelRatio());
        picture.toImage() != m_glyph->pixmap().toImage())
        m_glyph->setPixmap(picture);
    m_title->showText(notice.title);
    m_cause->showText(notice.cause);
    m_advice->showText(notice.advice);
    m_action->setText(notice.action);
    m_action->setHidden(notice.action.isEmpty());
}

} // namespace Pilothouse
