#include "ui/widgets/yamlview.h"

#include "core/base/result.h"
#include "ui/theme/theme.h"
#include "ui/widgets/findbar.h"

#include <KSyntaxHighlighting/Definition>
#include <KSyntaxHighlighting/Repository>
#include <KSyntaxHighlighting/SyntaxHighlighter>
#include <KSyntaxHighlighting/Theme>

#include "ui/widgets/yamlfields.h"
#include <QCoreApplication>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>

namespace Pilothouse {
namespace {

constexpr int marginWidth = 52;

KSyntaxHighlighting::Repository &syntaxes()
{
    static KSyntaxHighlighting::Repository repository;
    return repository;
}

/// A list may stand as far left as its key, so an item's dash counts for half a step.
qsizetype depthOf(const QTextBlock &block)
{
    const QString text = block.text();
    const qsizetype indent = std::ranges::find_if(text, [](QChar any) { return any != u' '; }) - text.cbegin();
    if (indent == text.size())
        return std::numeric_limits<qsizetype>::max();
    return (2 * indent) + (text.sliced(indent).startsWith(u"- ") ? 1 : 0);
}

bool isInside(const QTextBlock &block, const QTextBlock &head)
{
    return block.isValid() && depthOf(block) > depthOf(head);
}

bool canFold(const QTextBlock &head)
{
    return isInside(head.next(), head) && !head.next().text().isEmpty();
}

bool isFoldedAt(const QTextBlock &head)
{
    return head.isVisible() && head.next().isValid() && !head.next().isVisible();
}

} // namespace

YamlView::YamlView(const QString &name, const QString &accessibleName)
    : m_margin(new QWidget(this))
    , m_highlighter(new KSyntaxHighlighting::SyntaxHighlighter(document()))
{
    setObjectName(name);
    setAccessibleName(accessibleName);
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setTabChangesFocus(true);
    setLineWrapMode(NoWrap);
    setFont(codeFont());
    setViewportMargins(marginWidth, 0, 0, 0);
    m_margin->setObjectName(u"foldMargin"_s);
    m_margin->installEventFilter(this);
    new FindBar(static_cast<QPlainTextEdit *>(this));
    connect(this, &QPlainTextEdit::updateRequest, m_margin, qOverload<>(&QWidget::update));
    connect(this, &QPlainTextEdit::cursorPositionChanged, this, &YamlView::revealCursor);
}

void YamlView::showText(const QString &text)
{
    if (text == toPlainText())
        return;
    // Loading the definitions takes a moment, which a window that never shows YAML need not pay.
    if (isVisible() && !m_highlighter->definition().isValid()) {
        m_highlighter->setDefinition(syntaxes().definitionForName(u"YAML"_s));
        followTheme();
    }
    QSet<QString> folded;
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (isFoldedAt(block))
            folded.insert(block.text());
    }
    const int scrolledTo = verticalScrollBar()->value();
    setPlainText(text);
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (folded.contains(block.text()))
            setFolded(block, true);
    }
    verticalScrollBar()->setValue(scrolledTo);
}

bool YamlView::eventFilter(QObject *watched, QEvent *event)
{
    if (watched != m_margin)
        return QPlainTextEdit::eventFilter(watched, event);
    if (event->type() == QEvent::Paint)
        paintMargin();
    const bool isClick = event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseButtonDblClick;
    if (const auto *click = isClick ? dynamic_cast<const QMouseEvent *>(event) : nullptr) {
        const QTextBlock block = cursorForPosition({0, click->pos().y()}).block();
        setFolded(block, !isFoldedAt(block));
    }
    return isClick;
}

void YamlView::changeEvent(QEvent *event)
{
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::StyleChange && m_highlighter->definition().isValid())
        followTheme();
}

void YamlView::resizeEvent(QResizeEvent *event)
{
    QPlainTextEdit::resizeEvent(event);
    m_margin->setGeometry(viewport()->x() - marginWidth, viewport()->y(), marginWidth, viewport()->height());
}

void YamlView::keyPressEvent(QKeyEvent *event)
{
    const bool isBracket = event->key() == Qt::Key_BracketLeft || event->key() == Qt::Key_BracketRight;
    if (isBracket && event->modifiers().testFlag(Qt::ControlModifier)) {
        setFolded(textCursor().block(), event->key() == Qt::Key_BracketLeft);
    } else if (event->key() == Qt::Key_Return && isReadOnly()) {
        chooseField();
    } else if (event->key() == Qt::Key_Return) {
        const qsizetype indent =
            std::min<qsizetype>((depthOf(textCursor().block()) / 2), textCursor().positionInBlock());
        insertPlainText(u'\n' + QString(indent, u' '));
    } else {
        QPlainTextEdit::keyPressEvent(event);
    }
}

void YamlView::mouseReleaseEvent(QMouseEvent *event)
{
    QPlainTextEdit::mouseReleaseEvent(event);
    if (isReadOnly() && event->button() == Qt::LeftButton && !textCursor().hasSelection())
        chooseField();
}

void YamlView::chooseField()
{
    const QMap<int, FieldAddress> fields = fieldsByLine(toPlainText());
    if (const auto clicked = fields.constFind(textCursor().blockNumber() + 1); clicked != fields.cend())
        emit fieldChosen(*clicked);
}

void YamlView::followTheme()
{
    const bool isDark = Theme::current().surface.lightness() < 128;
    m_highlighter->setTheme(syntaxes().theme(isDark ? u"Breeze Dark"_s : u"Breeze Light"_s));
    m_highlighter->rehighlight();
}

void YamlView::paintMargin()
{
    QPainter painter(m_margin);
    painter.setFont(font());
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        if (!block.isVisible())
            continue;
        const QRectF line = blockBoundingGeometry(block).translated(contentOffset());
        if (line.top() > m_margin->height())
            break;
        painter.setPen(tinted(Theme::current().surface, Theme::current().muted, 0.7F));
        painter.drawText(QRectF(0, line.top(), marginWidth - 18, line.height()), Qt::AlignRight,
                         QString::number(block.blockNumber() + 1));
        painter.setPen(isFoldedAt(block) ? Theme::current().accent : Theme::current().muted);
        if (canFold(block))
            painter.drawText(QRectF(marginWidth - 16, line.top(), 16, line.height()), Qt::AlignHCenter,
                             isFoldedAt(block) ? u"▸"_s : u"▾"_s);
    }
}

void YamlView::setFolded(const QTextBlock &head, bool isFolded)
{
    if (!canFold(head))
        return;
    QTextBlock block = head.next();
    for (; isInside(block, head) && block != document()->lastBlock(); block = block.next())
        block.setVisible(!isFolded);
    document()->markContentsDirty(head.position(), block.position() - head.position());
    if (!textCursor().block().isVisible())
        setTextCursor(QTextCursor(head));
    viewport()->update();
}

/// A search may end inside a fold.
void YamlView::revealCursor()
{
    QTextBlock head = textCursor().block();
    if (head.isVisible())
        return;
    while (!head.isVisible())
        head = head.previous();
    setFolded(head, false);
}

} // namespace Pilothouse
