#include "core/objects/kinds.h"
#include "tests/support/largegraph.h"
#include "tests/support/testing.h"
#include "ui/pages/graph/graphimage.h"
#include "ui/pages/graph/graphpane.h"
#include "ui/pages/graph/graphview.h"
#include "ui/pages/graph/minimap.h"

#include <QLabel>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollBar>

/// A large graph, in the room that a window of 1440 by 900 leaves it beside the sidebar and the panel.
class TestMap : public QObject
{
    Q_OBJECT

    std::unique_ptr<GraphPane> m_pane;

    [[nodiscard]] GraphScene &scene() const { return *m_pane->findChild<GraphScene *>(); }
    [[nodiscard]] GraphView &view() const { return *m_pane->findChild<GraphView *>(); }
    [[nodiscard]] QString leftOut() const { return m_pane->findChild<QLabel *>("leftOut")->text(); }

    [[nodiscard]] bool isInView(const QRectF &box) const
    {
        return view().viewport()->rect().contains(view().mapFromScene(box).boundingRect());
    }

    [[nodiscard]] bool hasChip(const ObjectId &id) const
    {
        return scene().nodeItem(id) && scene().nodeItem(id)->place().form == GraphLayout::Form::Chip;
    }

    void clickAt(const QPointF &point)
    {
        QTest::mouseClick(view().viewport(), Qt::LeftButton, {}, view().mapFromScene(point));
        QCoreApplication::processEvents();
    }

    void click(const ObjectId &id) { clickAt(scene().nodeItem(id)->box().center()); }

    [[nodiscard]] qsizetype edgesFrom(const ObjectId &id) const
    {
        return std::ranges::count(scene().edgeItems(), id, [](const EdgeItem *item) { return item->edge().from; });
    }

private slots:
    void init()
    {
        m_pane = std::make_unique<GraphPane>();
        connect(m_pane.get(), &GraphPane::picked, m_pane.get(), &GraphPane::setSelected);
        m_pane->resize(850, 720);
        m_pane->show();
        QVERIFY(QTest::qWaitForWindowActive(m_pane.get()));
    }

    void cleanup() { m_pane.reset(); }

    void allAreAccountedForWithNoScrollingAndEveryFirstCauseIsNamed_data()
    {
        QTest::addColumn<int>("count");
        QTest::newRow("100") << 100;
        QTest::newRow("600") << 600;
    }

    void allAreAccountedForWithNoScrollingAndEveryFirstCauseIsNamed()
    {
        QFETCH(const int, count);
        LargeGraph large(count);
        const QList<ObjectId> causes{LargeGraph::app(1), LargeGraph::app(count - 1), LargeGraph::release(77)};
        for (const ObjectId &id : causes)
            large.fail(id);
        m_pane->setGraph(large.graph());

        QCOMPARE(view().zoom(), 1.0);
        qsizetype counted = 0;
        for (const BoxItem *item : scene().boxItems()) {
            QVERIFY(isInView(item->box().rect));
            QVERIFY(item->box().isOpen || count > 100);
            for (const qsizetype inState : item->counts())
                counted += inState;
        }
        QCOMPARE(counted, count + 2);
        for (const ObjectId &id : causes)
            QVERIFY(hasChip(id) && scene().nodeItem(id)->isFirstCause() && isInView(scene().nodeItem(id)->box()));
        const QList<GraphLayout::PlacedNode> &nodes = scene().layout().nodes;
        for (const GraphLayout::PlacedNode &node : nodes)
            QCOMPARE(
                std::ranges::count_if(nodes, [&node](const auto &other) { return other.box.intersects(node.box); }), 1);
        VERIFY_CONTAINS(scene().layout().caption, u"%1 applied by Kustomization cluster-apps"_s.arg(count));
    }

    void aHubsEdgesAppearOnlyOnSelectionAndFocusHidesTheRest()
    {
        const ObjectId hub = LargeGraph::app(1);
        m_pane->setGraph(LargeGraph(100).graph());
        QCOMPARE(edgesFrom(hub), 0);
        VERIFY_CONTAINS(leftOut(), "more links on selection");
        click(hub);
        QCOMPARE(edgesFrom(hub), 16);
        QCOMPARE(scene().nodeItem(LargeGraph::app(4))->emphasis(), Emphasis::Lit);
        QCOMPARE(scene().nodeItem(LargeGraph::app(5))->emphasis(), Emphasis::Dimmed);

        click(LargeGraph::app(4));
        QTest::keyClick(&view(), Qt::Key_F);
        EVENTUALLY(!scene().layout().isMap());
        QVERIFY(scene().nodeItem(hub) && !scene().nodeItem(LargeGraph::app(5)));
        QCOMPARE(leftOut(), u"%1 more outside the focus"_s.arg(202 - scene().layout().nodes.size()));
        QTest::keyClick(&view(), Qt::Key_F);
        EVENTUALLY(scene().layout().isMap());
    }

    void aBoxFoldsAndOpensOnAClick()
    {
        m_pane->setGraph(LargeGraph(100).graph());
        const auto clickHeader = [this] { clickAt(scene().boxItems().at(1)->header().center()); };
        clickHeader();
        QVERIFY(!hasChip(LargeGraph::app(12)) && hasChip(LargeGraph::app(13)));
        QCOMPARE(scene().boxItems().at(1)->counts().value(State::Ready), 9);
        clickHeader();
        QVERIFY(hasChip(LargeGraph::app(12)));

        QTest::mouseClick(m_pane->findChild<QPushButton *>("regroup"), Qt::LeftButton);
        QCOMPARE(scene().boxItems().first()->box().title, "cluster-apps");
    }

    void aReleaseUnfoldsIntoItsWorkloads()
    {
        const ObjectId workload{deploymentKind, "team-7", "web"};
        const ObjectId service{{{}, "Service"}, "team-7", "web"};
        m_pane->setGraph(LargeGraph(100).graph(), {.products = {{LargeGraph::release(7), {workload, service}}}});
        for (const ObjectId &id : {LargeGraph::app(7), LargeGraph::release(7)}) {
            QVERIFY(!scene().nodeItem(workload));
            click(id);
            QTest::keyClick(&view(), Qt::Key_Space);
            QCoreApplication::processEvents();
        }
        QVERIFY(hasChip(workload) && !scene().nodeItem(service));
    }

    void aSearchNamesItsMatchesAndARecoveryMovesNothing()
    {
        LargeGraph large(600);
        large.fail(LargeGraph::app(599));
        m_pane->setGraph(large.graph());
        const GraphLayout before = scene().layout();
        m_pane->setGraph(LargeGraph(600).graph());
        QVERIFY(scene().layout() == before);
        m_pane->setFilter({{}, "app-477"});
        QVERIFY(hasChip(LargeGraph::app(477)));
    }

    void theMinimapShowsOnlyWhileSomethingIsOutOfViewAndGoesThere()
    {
        m_pane->setGraph(LargeGraph(600).graph());
        auto *minimap = m_pane->findChild<Minimap *>();
        QVERIFY(!minimap->isVisible());
        QTest::mouseClick(m_pane->findChild<QPushButton *>("unfold"), Qt::LeftButton);
        EVENTUALLY(minimap->isVisible());
        QTest::mouseClick(minimap, Qt::LeftButton, {}, {minimap->width() / 2, minimap->height() - 2});
        QCOMPARE(view().verticalScrollBar()->value(), view().verticalScrollBar()->maximum());
    }

    void anExportIsTheSameMapWithAllNamedAndNoSmallText()
    {
        const Graph graph = LargeGraph(600).graph();
        const QImage image = QImage::fromData(finish(graphImage(graph, ImageFormat::Png, {})).value());
        QVERIFY(image.width() > image.height() && image.width() < 3 * image.height());
        const QString svg = finish(graphImage(graph, ImageFormat::Svg, {})).value();
        QCOMPARE(svg.count(">app-"), 600);
        for (const QRegularExpressionMatch &text :
             QRegularExpression("<text [^>]*font-size=\"([\\d.]+)").globalMatch(svg))
            QCOMPARE_GE(text.captured(1).toDouble(), 11);
    }
};

QTEST_MAIN(TestMap)
#include "tst_map.moc"
