#include "ui/widgets/findbar.h"

#include "core/base/result.h"
#include "ui/theme/label.h"
#include "ui/theme/theme.h"

#include <QKeyEvent>
#include <QTextEdit>

namespace Pilothouse {
namespace {

constexpr qsizetype maxHighlights = 2000;

} // namespace

FindBar::FindBar(QTextEdit *view)
    : QLineEdit(view)
    , m_view(view)
{
    setObjectName(u"find"_s);
    setAccessibleName(tr("Find"));
    setPlaceholderText(tr("Find"));
    setFixedWidth(170);
    hide();
    view->installEventFilter(this);
    connect(view, &QTextEdit::textChanged, this, &FindBar::highlight);
    connect(this, &QLineEdit::textChanged, this, [this] {
        highlight();
        m_view->moveCursor(QTextCursor::Start);
        goToMatch(false);
    });
}

bool FindBar::eventFilter(QObject *watched, QEvent *event)
{
    if (event->type() == QEvent::Resize)
        place();
    const auto *key = dynamic_cast<const QKeyEvent *>(event);
    if (!key || !key->matches(QKeySequence::Find))
        return QLineEdit::eventFilter(watched, event);
    // Accepting the override keeps the key from the page's own filter.
    event->accept();
    if (event->type() == QEvent::KeyPress) {
        show();
        place();
        setFocus();
        selectAll();
    }
    return true;
}

void FindBar::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Escape) {
        clear();
        m_view->setFocus();
        hide();
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        goToMatch(event->modifiers().testFlag(Qt::ShiftModifier));
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

void FindBar::place()
{
    resize(sizeHint());
    move(m_view->width() - width() - 18, 8);
}

void FindBar::highlight()
{
    QTextCharFormat format;
    format.setBackground(tinted(Theme::current().surface, Theme::current().warning, 0.3F));
    QList<QTextEdit::ExtraSelection> matches;
    QTextCursor match = m_view->document()->find(text());
    for (; !match.isNull() && matches.size() < maxHighlights; match = m_view->document()->find(text(), match))
        matches.append({match, format});
    m_view->setExtraSelections(matches);
    setStyleProperty(this, "fruitless", matches.isEmpty() && !text().isEmpty());
}

void FindBar::goToMatch(bool backwards)
{
    const QTextDocument::FindFlags direction = backwards ? QTextDocument::FindBackward : QTextDocument::FindFlags();
    if (m_view->find(text(), direction) || m_view->extraSelections().isEmpty())
        return;
    m_view->moveCursor(backwards ? QTextCursor::End : QTextCursor::Start);
    m_view->find(text(), direction);
}

} // namespace Pilothouse
