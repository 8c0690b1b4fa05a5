#include "tests/support/testclock.h"
#include "tests/support/testing.h"
#include "ui/pages/activity/activitymodel.h"
#include "ui/pages/graph/flowlayout.h"
#include "ui/table/rowtable.h"
#include "ui/tabs/detailtext.h"
#include "ui/theme/label.h"
#include "ui/widgets/documentview.h"

#include <QAbstractItemModelTester>
#include <QRandomGenerator>
#include <QScrollBar>
#include <QSignalSpy>
#include <QTextDocument>

namespace {

ObjectId idOf(int number)
{
    return {{{}, "K"}, "ns", u"n%1"_s.arg(number, 4, 10, QChar('0'))};
}

QList<RowModel::Row> readyRows(int count)
{
    QList<RowModel::Row> rows;
    for (int i = 0; i < count; ++i)
        rows.append(Decision{{idOf(i), State::Ready}});
    return rows;
}

/// A tree in which each node depends on the one at a third of its number.
QList<Node> tree(int count)
{
    QList<Node> nodes{{idOf(0), State::Ready}};
    for (int i = 1; i < count; ++i)
        nodes.append({idOf(i), State::Ready, {}, {{idOf(i / 3)}}});
    return nodes;
}

} // namespace

/// Models and the graph, with no server.
class TestWidgets : public QObject
{
    Q_OBJECT

private slots:
    void theRowModelStaysSortedAndFilteredUnderRandomUpdates()
    {
        const TestClock clock;
        RowModel model({"Fact"}, clock);
        const QAbstractItemModelTester tester(&model);
        QMap<ObjectId, Decision> all;
        RowFilter filter;
        int sign = 1;
        model.sort(RowModel::FirstFactColumn, Qt::AscendingOrder);
        QRandomGenerator random(7);
        for (int round = 0; round < 400; ++round) {
            const QPersistentModelIndex held = model.index(random.bounded(10), 0);
            const ObjectId heldId = held.isValid() ? model.at(held.row()).id : ObjectId();

            const QList<ObjectId> gone{idOf(random.bounded(90)), idOf(random.bounded(90))};
            all.removeIf([&gone](auto entry) { return gone.contains(entry.key()); });
            QList<RowModel::Row> present;
            for (int count = random.bounded(4); count > 0; --count) {
                Decision changed{{idOf(random.bounded(30)), static_cast<State>(random.bounded(7))}};
                changed.facts = {{"Fact", random.bounded(8, 12)}};
                present.append(*all.insert(changed.id, changed));
            }
            if (round % 7 == 0) {
                filter = {{}, random.bounded(2) == 0 ? "N001 ns/" : "", random.bounded(3) == 0};
                model.setFilter(filter);
            } else if (round % 11 == 0) {
                sign = -sign;
                model.sort(RowModel::FirstFactColumn, sign > 0 ? Qt::AscendingOrder : Qt::DescendingOrder);
            }
            const bool isStillHeld = model.indexOf(heldId).isValid();
            model.update(present, gone);

            QList<Decision> expected = all.values();
            expected.removeIf([&filter](const Decision &row) {
                return (filter.failing && !isFailing(row.state))
                       || (!filter.text.isEmpty() && !row.id.name.startsWith("n001"));
            });
            std::ranges::stable_sort(expected, {}, [sign](auto &row) { return sign * row.fact("Fact").value.toInt(); });
            QCOMPARE(model.rowCount(), expected.size());
            QCOMPARE(model.ids().size(), all.size());
            for (int row = 0; row < expected.size(); ++row) {
                QCOMPARE(model.indexOf(expected.at(row).id).row(), row);
                QCOMPARE(model.index(row, 0).data(), stateName(expected.at(row).state));
            }
            QCOMPARE(QModelIndex(held), isStillHeld ? model.indexOf(heldId) : QModelIndex());
        }
    }

    void aSelectionOfEveryRowDoesNotSpreadToNewcomers()
    {
        const TestClock clock;
        RowTable table({}, clock, "table");
        table.setSelectionMode(QAbstractItemView::ExtendedSelection);
        table.rows().update(readyRows(600), {});
        table.selectAll();
        table.rows().update({Decision{{idOf(700), State::Failed}}}, {idOf(5)});
        QCOMPARE(table.selectionModel()->selectedRows().size(), 599);
        QVERIFY(!table.selectionModel()->isSelected(table.rows().indexOf(idOf(700))));
    }

    void theActivityModelGivesAnEntryItsOutcome()
    {
        ActivityModel model;
        const QAbstractItemModelTester tester(&model);
        JournalEntry entry;
        entry.id = "a";
        model.merge({entry});
        entry.outcome = JournalEntry::Outcome::Failed;
        model.merge({entry, {}});
        QCOMPARE(model.rowCount(), 2);
        QCOMPARE(model.index(0, ActivityModel::Outcome).data(), "failed");
    }

    void liveUpdatesKeepTheSelectionAndTheScrollPosition()
    {
        const TestClock clock;
        RowTable table({}, clock, "table");
        table.rows().update(readyRows(300), {});
        table.show();
        QVERIFY(QTest::qWaitForWindowExposed(&table));
        table.select(idOf(20));
        table.verticalScrollBar()->setValue(150);

        table.rows().update({Decision{{idOf(20), State::Failed}}, Decision{{idOf(400), State::Ready}}}, {idOf(299)});
        QCoreApplication::processEvents();
        QCOMPARE(table.idAt(table.currentIndex()), idOf(20));
        QCOMPARE(table.verticalScrollBar()->value(), 150);
    }

    void onlyChangesBelowTheViewWaitAndTheyComeBeforeItScrolls()
    {
        const TestClock clock;
        RowTable table({}, clock, "table");
        table.rows().update(readyRows(300), {});
        table.show();
        QVERIFY(QTest::qWaitForWindowExposed(&table));
        const auto idInRow = [&table](int row) { return table.idAt(table.model()->index(row, 0)); };

        table.updateSoon({}, {idOf(200)});
        QCOMPARE(table.model()->rowCount(), 300);
        EVENTUALLY_EQUAL(table.model()->rowCount(), 299);

        table.updateSoon({}, {idOf(201)});
        table.updateSoon({Decision{{idOf(250), State::Failed}}}, {});
        QCOMPARE(idInRow(0), idOf(250));
        QCOMPARE(table.model()->rowCount(), 298);
        table.updateSoon({}, {idOf(0)});
        QCOMPARE(idInRow(1), idOf(1));

        table.select(idOf(1));
        table.updateSoon({Decision{{idOf(400), State::Ready}}}, {});
        QTest::keyClick(&table, Qt::Key_End);
        QCOMPARE(table.idAt(table.currentIndex()), idOf(400));
        table.scrollToTop();
        table.updateSoon({}, {idOf(202)});
        table.verticalScrollBar()->setValue(190);
        QCOMPARE(table.model()->rowCount(), 297);
        table.updateSoon({}, {idOf(400)});
        QVERIFY(!table.selectionModel()->hasSelection());
    }

    void whenTheSelectedRowGoesNoOtherTakesItsPlace()
    {
        const TestClock clock;
        RowTable table({}, clock, "table");
        table.rows().update(readyRows(3), {});
        table.select(idOf(1));
        const QSignalSpy picks(&table, &RowTable::picked);
        table.rows().update({}, {idOf(1)});
        QVERIFY(!table.selectionModel()->hasSelection());
        QCOMPARE(picks.size(), 0);
    }

    void aDocumentThatWasFilledOutOfSightOpensAtItsTop()
    {
        DocumentView view("plan", "Plan");
        view.setParagraphs(remark(QString("line\n").repeated(200)));
        view.show();
        QVERIFY(QTest::qWaitForWindowExposed(&view));
        QCOMPARE_GT(view.verticalScrollBar()->maximum(), 0);
        QCOMPARE(view.verticalScrollBar()->value(), 0);
    }

    void aToolTipShowsMarkupAsText()
    {
        QTextDocument shown;
        shown.setHtml(plainToolTip("<img src=x> & <b>b</b>"));
        QCOMPARE(shown.toPlainText(), "<img src=x> & <b>b</b>");
    }

    void theLayoutRunsLeftToRightWithNoOverlap_data()
    {
        QTest::addColumn<int>("count");
        QTest::newRow("one") << 1;
        QTest::newRow("the most") << static_cast<int>(largestFlow);
    }

    void theLayoutRunsLeftToRightWithNoOverlap()
    {
        QFETCH(const int, count);
        const Graph graph(tree(count));
        const GraphShape shape = GraphShape::of(graph, nodesAround(graph, {}));
        const GraphLayout layout = layOutFlow(shape, QList<QSizeF>(count, {120, 44}));
        for (int i = 1; i < count; ++i) {
            const QRectF box = layout.nodes.at(i).box;
            QCOMPARE_LT(layout.nodes.at(i / 3).box.right(), box.left());
            QVERIFY(box.adjusted(-4, -4, 4, 4).contains(layout.edges.at(i - 1).path.currentPosition()));
            QCOMPARE(std::ranges::count_if(layout.nodes, [&box](const auto &node) { return node.box.intersects(box); }),
                     1);
        }
    }

    void aSourceThatADependencySharesStaysOutOfTheLayout()
    {
        const Link source{idOf(0), Link::Kind::Source};
        const Graph graph(
            {{idOf(0)}, {idOf(1), State::Ready, {}, {source}}, {idOf(2), State::Ready, {}, {source, {idOf(1)}}}});
        QList<bool> implied;
        for (const GraphShape::Edge &edge : GraphShape::of(graph, nodesAround(graph, {})).edges)
            implied.append(edge.isImplied);
        QCOMPARE(implied, QList({false, true, false}));
    }
};

QTEST_MAIN(TestWidgets)
#include "tst_widgets.moc"
