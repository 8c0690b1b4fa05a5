#include "ui/widgets/shortcutsheet.h"

#include "core/base/result.h"
#include "ui/widgets/documentview.h"

#include <QBoxLayout>

namespace Pilothouse {

ShortcutSheet::ShortcutSheet(QWidget *parent)
    : QDialog(parent)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Keyboard Shortcuts"));
    resize(540, 680);

    // One with no keys is a heading.
    const QList<std::pair<QString, QString>> lines{
        {{}, tr("Getting around")},
        {u"Ctrl+K"_s, tr("Find an object, a kind, a page, a context or an action")},
        {u"Ctrl+1 … 9"_s, tr("Go to that page")},
        {u"Alt+← →"_s, tr("Back and forward")},
        {u"Ctrl+F  /"_s, tr("Filter the page; in a plan, YAML or a log, search it")},
        {u"Ctrl+L"_s, tr("Lock, or ask to unlock")},
        {{}, tr("The selection")},
        {u"R"_s, tr("Go to Reconcile, and show its plan")},
        {u"S"_s, tr("Go to Suspend or Resume")},
        {u"Enter"_s, tr("Press the button that has the focus")},
        {u"1 … 7"_s, tr("Show that tab")},
        {u"L"_s, tr("Logs")},
        {u"Z"_s, tr("Fill the window with the plan, diff or log")},
        {u"A"_s, tr("Actions: scale, restart, delete and more")},
        {u"E"_s, tr("Edit its YAML")},
        {u"X"_s, tr("Open a shell")},
        {u"P"_s, tr("Forward a port")},
        {u"Shift, Ctrl"_s, tr("With a click or an arrow, select several rows")},
        {u"Ctrl+A"_s, tr("Select every row")},
        {u"Ctrl+Shift+Y"_s, tr("Copy as YAML, with secrets masked")},
        {u"Ctrl+Shift+C"_s, tr("Copy the kubectl command")},
        {{}, tr("The graph")},
        {tr("Arrows"), tr("Follow an edge, or go to the nearest node")},
        {u"+  −  0"_s, tr("Zoom in, zoom out, fit")},
        {u"Esc"_s, tr("Clear the selection")},
        {u"F"_s, tr("Focus on the selection")},
        {{}, tr("YAML")},
        {u"Ctrl+[  ]"_s, tr("Fold and unfold the block")},
        {{}, tr("Files")},
        {u"Ctrl+O"_s, tr("Open a repository")},
        {u"F5"_s, tr("Render it again")},
        {u"Ctrl+W"_s, tr("Close this window")},
        {u"Ctrl+Q"_s, tr("Quit")},
    };
    QList<Paragraph> text;
    for (const auto &[keys, effect] : lines) {
        if (keys.isEmpty())
            text.append({{{effect, Span::Style::Strong}}, Paragraph::Shape::Section});
        else
            text.append({{{keys, Span::Style::CodeKey}, {effect}}, Paragraph::Shape::Definition});
    }
    auto *view = new DocumentView(u"shortcuts"_s, windowTitle());
    view->setParagraphs(text);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(view);
}

} // namespace Pilothouse
