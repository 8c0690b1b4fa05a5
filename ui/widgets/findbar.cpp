#include "ui/widgets/findbar.h"

#include "core/base/result.h"
#include "ui/theme/label.h"
#include "ui/theme/theme.h"

#include <QKeyEvent>

namespace Pilothouse {
namespace {

constexpr qsizetype maxHighlights = 2000;

} // namespace

FindBar::FindBar(View view)
    : QLineEdit(std::visit([](QWidget *widget) { return widget; }, view))
    , m_view(view)
{
    setObjectName(u"find"_s);
    setAccessibleName(tr("Find"));
    setPlaceholderText(tr("Find"));
    setFixedWidth(170);
    hide();
    parentWidget()->installEventFilter(this);
    std::visit([this]<typename Edit>(Edit *edit) { connect(edit, &Edit::textChanged, this, &FindBar::highlight); },
               view);
    connect(this, &QLineEdit::textChanged, this, [this] {
        highlight();
        std::visit([](auto *edit) { edit->moveCursor(QTextCursor::Start); }, m_view);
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
        parentWidget()->setFocus();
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
    move(parentWidget()->width() - width() - 38, 8);
}

void FindBar::highlight()
{
    QTextCharFormat format;
    format.setBackground(tinted(Theme::current().surface, Theme::current().warning, 0.3F));
    QList<QTextEdit::ExtraSelection> matches;
    const QTextDocument *document = std::visit([](auto *edit) { return edit->document(); }, m_view);
    QTextCursor match = document->find(text());
    for (; !match.isNull() && matches.size() < maxHighlights; match = document->find(text(), match))
        matches.append({match, format});
    std::visit([&matches](auto *edit) { edit->setExtraSelections(matches); }, m_view);
    setStyleProperty(this, "fruitless", matches.isEmpty() && !text().isEmpty());
}

void FindBar::goToMatch(bool backwards)
{
    const QTextDocument::FindFlags direction = backwards ? QTextDocument::FindBackward : QTextDocument::FindFlags();
    const auto goRound = [&](auto *edit) {
        if (edit->find(text(), direction) || edit->extraSelections().isEmpty())
            return;
        edit->moveCursor(backwards ? QTextCursor::End : QTextCursor::Start);
        edit->find(text(), direction);
    };
    std::visit(goRound, m_view);
}

} // namespace Pilothouse
