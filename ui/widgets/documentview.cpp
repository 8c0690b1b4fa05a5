#include "ui/widgets/documentview.h"

#include "core/base/text.h"
#include "ui/widgets/theme.h"

#include <QEvent>
#include <QScrollBar>

namespace Pilothouse {
namespace {

constexpr qreal termWidth = 108;

QTextCharFormat formatOf(Span::Style style)
{
    using enum Span::Style;
    const Theme &theme = Theme::current();
    const QMap<Span::Style, QColor> colors{{Muted, theme.muted},     {Good, theme.good},      {Bad, theme.bad},
                                           {Warning, theme.warning}, {CodeKey, theme.accent}, {Removed, theme.bad},
                                           {Added, theme.good}};
    QTextCharFormat format;
    format.setForeground(colors.value(style, theme.text));
    if (style == Code || style == CodeKey || style == Removed || style == Added)
        format.setFont(codeFont());
    else
        format.setFont(interfaceFont(13, style == Strong ? QFont::DemiBold : QFont::Normal));
    return format;
}

QTextBlockFormat formatOf(Paragraph::Shape shape)
{
    QTextBlockFormat format;
    format.setTopMargin(shape == Paragraph::Shape::Section ? 13 : 2);
    if (shape == Paragraph::Shape::Indented) {
        format.setLeftMargin(14);
        format.setTextIndent(-14);
    } else if (shape == Paragraph::Shape::Definition) {
        format.setTopMargin(5);
        format.setLeftMargin(termWidth);
        format.setTextIndent(-termWidth);
        format.setTabPositions({{termWidth, QTextOption::LeftTab}});
    }
    return format;
}

} // namespace

DocumentView::DocumentView(const QString &name, const QString &accessibleName)
{
    setObjectName(name);
    setAccessibleName(accessibleName);
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setFrameShape(QFrame::NoFrame);
    document()->setDocumentMargin(16);
}

void DocumentView::setParagraphs(const QList<Paragraph> &paragraphs)
{
    if (std::exchange(m_paragraphs, paragraphs) != paragraphs)
        rebuild();
}

void DocumentView::changeEvent(QEvent *event)
{
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::StyleChange)
        rebuild();
}

void DocumentView::rebuild()
{
    const int scrolledTo = verticalScrollBar()->value();
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    cursor.select(QTextCursor::Document);
    cursor.removeSelectedText();
    for (const Paragraph &paragraph : std::as_const(m_paragraphs)) {
        if (cursor.atStart())
            cursor.setBlockFormat(formatOf(paragraph.shape));
        else
            cursor.insertBlock(formatOf(paragraph.shape));
        for (const Span &span : paragraph.spans) {
            const bool isTerm = paragraph.shape == Paragraph::Shape::Definition && cursor.atBlockStart();
            const QString text = printable(span.text).replace(u'\n', QChar::LineSeparator);
            cursor.insertText(isTerm ? text + u'\t' : text, formatOf(span.style));
        }
    }
    cursor.endEditBlock();
    verticalScrollBar()->setValue(scrolledTo);
}

} // namespace Pilothouse
