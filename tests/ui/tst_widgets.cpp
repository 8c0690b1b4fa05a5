#include "tests/support/testclock.h"
#include "tests/support/testing.h"
#include "ui/activity/activitymodel.h"
#include "ui/kustomizations/graphlayout.h"
#include "ui/kustomizations/graphpane.h"
#include "ui/page/detailtext.h"
#include "ui/page/rowtable.h"
#include "ui/widgets/documentview.h"
#include "ui/widgets/label.h"

#include <QAbstractItemModelTester>
#include <QGraphicsView>
#include <QPushButton>
#include <QRandomGenerator>
#include <QScrollBar>
#include <QSignalSpy>
#include <QTextDocument>

namespace {

ObjectId idOf(int number)
{
    return {{{}, "K"}, "ns", u"n%1"_s.arg(number, 4, 10, QChar('0'))};
}

QList<Decision> readyRows(int count)
{
    QList<Decision> rows;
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

const GraphShape &shapeIn(const GraphPane &pane)
{
    return pane.findChild<GraphScene *>()->shape();
}

} // namespace

/// Models and the graph, with no server.
class TestWidgets : public QObject
{
    Q_OBJECT

private slots:
    void theRowModelStaysConsistentUnderRandomUpdates()
    {
        const TestClock clock;
        RowModel model({"Fact"}, clock);
        const QAbstractItemModelTester tester(&model);
        QMap<ObjectId, State> expected;
        QRandomGenerator random(7);
        for (int round = 0; round < 200; ++round) {
            const Decision changed{{idOf(random.bounded(20)), static_cast<State>(random.bounded(7))}};
            const QList<ObjectId> gone{idOf(random.bounded(60)), idOf(random.bounded(60))};
            model.update({changed}, gone);
            expected.removeIf([&gone](auto entry) { return gone.contains(entry.key()); });
            expected.insert(changed.id, changed.state);
            QCOMPARE(model.rowCount(), expected.size());
            for (const auto &[id, state] : expected.asKeyValueRange())
                QCOMPARE(model.indexOf(id).data(), stateName(state));
        }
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

        table.rows().update({{{idOf(20), State::Failed}}, {{idOf(400), State::Ready}}}, {idOf(299)});
        QCoreApplication::processEvents();
        QCOMPARE(table.idAt(table.currentIndex()), idOf(20));
        QCOMPARE(table.verticalScrollBar()->value(), 150);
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
        QTest::newRow("routed edges") << 40;
        QTest::newRow("plain edges") << 400;
    }

    void theLayoutRunsLeftToRightWithNoOverlap()
    {
        QFETCH(const int, count);
        const Graph graph(tree(count));
        const GraphShape shape = GraphShape::of(graph, nodesAround(graph, {}));
        const GraphLayout layout = layOut(shape, QList<QSizeF>(count, {120, 44}));
        for (int i = 1; i < count; ++i) {
            QCOMPARE_LT(layout.nodes.at(i / 3).right(), layout.nodes.at(i).left());
            QVERIFY(layout.nodes.at(i).adjusted(-4, -4, 4, 4).contains(layout.edges.at(i - 1).currentPosition()));
            QCOMPARE(std::ranges::count_if(layout.nodes,
                                           [&](const QRectF &box) { return box.intersects(layout.nodes.at(i)); }),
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

    void aLargeGraphFoldsWhatIsHealthyAndKeepsWhatRecovers()
    {
        QList<Node> nodes = tree(200);
        nodes[90].state = State::Failed;
        GraphPane pane;
        pane.show();
        pane.setGraph(Graph(nodes));
        EVENTUALLY_EQUAL(shapeIn(pane).nodes, QList({idOf(30), idOf(90)}));

        pane.setGraph(Graph(tree(200)));
        QVERIFY(!pane.isArranging());
        pane.setFilter({{}, "n0177"});
        EVENTUALLY(shapeIn(pane).nodes.contains(idOf(177)));
        QTest::mouseClick(pane.findChild<QPushButton *>("unfold"), Qt::LeftButton);
        EVENTUALLY_EQUAL(shapeIn(pane).nodes.size(), 200);
    }
};

QTEST_MAIN(TestWidgets)
#include "tst_widgets.moc"
