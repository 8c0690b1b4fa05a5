#include "ui/pages/pods/comparisonview.h"

#include "controllers/pods/planning/comparison.h"
#include "core/base/text.h"
#include "ui/theme/label.h"
#include "ui/theme/theme.h"

#include <QHeaderView>
#include <QScrollBar>

namespace Pilothouse {
namespace {

enum Column { FieldColumn, WantedColumn, HeldColumn, SourceColumn };

QString cellFor(const QJsonValue &value)
{
    return value.isUndefined() ? QString() : valueText(value);
}

/// With the annotation's own text, where one decided it.
QString sourceText(const QString &source, const PodPtr &pod)
{
    const QString key = source.section(Consul::keyPrefix, 1);
    return pod && Consul::hasAnnotation(*pod, key)
               ? u"%1: \"%2\""_s.arg(source, oneLine(Consul::annotationOf(*pod, key), 200))
               : source;
}

} // namespace

ComparisonView::ComparisonView()
{
    setObjectName(u"comparison"_s);
    setAccessibleName(tr("The pod beside Consul"));
    setHeaderLabels({tr("Entry and field"), tr("Wanted"), tr("In Consul"), tr("From the pod and the settings")});
    setFrameShape(QFrame::NoFrame);
    setUniformRowHeights(true);
    setIndentation(14);
    setHorizontalScrollMode(ScrollPerPixel);
    header()->resizeSection(FieldColumn, 270);
    header()->resizeSection(WantedColumn, 135);
    header()->resizeSection(HeldColumn, 135);
    hide();
}

QList<ComparisonView::Line> ComparisonView::linesFor(const Consul::Gathered &gathered)
{
    const bool isRead = gathered.reach == Consul::Gathered::Reach::Read;
    QList<Line> lines;
    for (const Consul::Comparison &comparison : Consul::compare(gathered)) {
        QString wanted = comparison.isWanted ? tr("wanted") : tr("not wanted");
        if (comparison.isUndecided)
            wanted = tr("cannot be told");
        else if (comparison.entry.type == Consul::tokenKind)
            wanted = tr("while its pod lives");
        const QString held = comparison.isHeld ? tr("held") : tr("not held");
        lines.append(
            {{comparison.entry.type.kind + u' ' + comparison.entry.name, wanted, isRead ? held : tr("not read")},
             true});

        QList<Line> fields;
        for (const Consul::Comparison::Field &field : comparison.fields) {
            const bool isComparable = comparison.isHeld && comparison.isWanted && !comparison.isUndecided;
            fields.append({{oneLine(field.path), cellFor(field.wanted), cellFor(field.held),
                            sourceText(field.source, gathered.pod)},
                           false,
                           isComparable && field.wanted != field.held});
        }
        std::ranges::stable_partition(fields, &Line::differs);
        lines.last().differs =
            std::ranges::any_of(fields, &Line::differs) || (isRead && !comparison.isHeld && !comparison.isUndecided);
        lines += fields;
    }
    return lines;
}

void ComparisonView::present(const Consul::Gathered &gathered)
{
    const QList<Line> lines = linesFor(gathered);
    if (std::exchange(m_lines, lines) == lines)
        return;
    const int scrolledTo = verticalScrollBar()->value();
    const bool hasDifference = std::ranges::any_of(lines, &Line::differs);
    clear();
    QTreeWidgetItem *heading = nullptr;
    for (const Line &line : lines) {
        auto *item = line.isHeading ? new QTreeWidgetItem(this, line.cells) : new QTreeWidgetItem(heading, line.cells);
        for (int column = 0; column < line.cells.size(); ++column)
            item->setToolTip(column, plainToolTip(line.cells.at(column)));
        item->setForeground(SourceColumn, Theme::current().muted);
        if (line.differs) {
            item->setForeground(WantedColumn, Theme::current().good);
            item->setForeground(HeldColumn, Theme::current().bad);
            item->setText(HeldColumn, u"≠ "_s + line.cells.at(HeldColumn));
        }
        if (line.isHeading) {
            heading = item;
            item->setFont(FieldColumn, interfaceFont(13, QFont::DemiBold));
            item->setExpanded(line.differs || !hasDifference);
        }
    }
    verticalScrollBar()->setValue(scrolledTo);
    setVisible(!lines.isEmpty());
}

} // namespace Pilothouse
