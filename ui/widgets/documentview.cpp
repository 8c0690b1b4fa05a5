#include "ui/widgets/documentview.h"

#include "core/base/text.h"
#include "ui/theme/label.h"
#include "ui/theme/theme.h"
#include "ui/widgets/findbar.h"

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
                                           {Added, theme.good},      {Link, theme.accent}};
    QTextCharFormat format;
    format.setForeground(colors.value(style, theme.text));
    if (style == Code || style == CodeKey || style == Removed || style == Added)
        format.setFont(codeFont());
    else if (style == Heading)
        format.setFont(interfaceFont(16, QFont::DemiBold));
    else
        format.setFont(interfaceFont(13, style == Strong ? QFont::DemiBold : QFont::Normal));
    return format;
}

QTextBlockFormat formatOf(Paragraph::Shape shape)
{
    QTextBlockFormat format;
    format.setTopMargin(shape == Paragraph::Shape::Section ? 13 : 2);
    if (shape == Paragraph::Shape::Chapter) {
        format.setTopMargin(26);
    } else if (shape == Paragraph::Shape::Indented) {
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
    setOpenLinks(false);
    setUndoRedoEnabled(false);
    setFrameShape(QFrame::NoFrame);
    document()->setDocumentMargin(16);
    new FindBar(static_cast<QTextEdit *>(this));
    connect(this, &QTextBrowser::anchorClicked, this,
            [this](const QUrl &anchor) { emit linkClicked(m_links.value(anchor.path().toInt())); });
}

void DocumentView::setParagraphs(const QList<Paragraph> &paragraphs)
{
    if (std::exchange(m_paragraphs, paragraphs) != paragraphs)
        rebuild();
}

void DocumentView::changeEvent(QEvent *event)
{
    QTextBrowser::changeEvent(event);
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
    m_links.clear();
    for (const Paragraph &paragraph : std::as_const(m_paragraphs)) {
        if (cursor.atStart())
            cursor.setBlockFormat(formatOf(paragraph.shape));
        else
            cursor.insertBlock(formatOf(paragraph.shape));
        for (const Span &span : paragraph.spans) {
            const bool isTerm = paragraph.shape == Paragraph::Shape::Definition && cursor.atBlockStart();
            const QString text = printable(span.text).replace(u'\n', QChar::LineSeparator);
            QTextCharFormat format = formatOf(span.style);
            if (!span.toolTip.isEmpty())
                format.setToolTip(plainToolTip(span.toolTip));
            if (span.link.isValid()) {
                format.setAnchor(true);
                format.setAnchorHref(QString::number(m_links.size()));
                m_links.append(span.link);
            }
            cursor.insertText(isTerm ? text + u'\t' : text, format);
        }
    }
    cursor.endEditBlock();
    // The view's own cursor has been pushed to the end, and a view that is first shown scrolls to that.
    setTextCursor(QTextCursor(document()));
    verticalScrollBar()->setValue(scrolledTo);
}

} // namespace Pilothouse
