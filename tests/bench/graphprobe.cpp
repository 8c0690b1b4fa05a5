#include "tests/bench/figures.h"
#include "tests/bench/probes.h"
#include "ui/pages/graph/graphview.h"

#include <QAbstractButton>
#include <QProcess>
#include <QScrollBar>

namespace {

/// From the input to the end of the painting that follows it.
double timeFrame(GraphView &view, const std::function<void()> &input)
{
    const double start = millisecondsNow();
    input();
    view.viewport()->repaint();
    const double spent = millisecondsNow() - start;
    QCoreApplication::processEvents();
    return spent;
}

/// Zooms from the whole graph to full size, and pans at each step.
void timeFrames(GraphView &view)
{
    QList<double> zooms{timeFrame(view, [&view] { QTest::keyClick(&view, Qt::Key_0); })};
    QList<double> pans;
    do {
        for (const int distance : {9, 9, 9, -9, -9, -9}) {
            QScrollBar *bar = view.verticalScrollBar();
            pans.append(timeFrame(view, [=] { bar->setValue(bar->value() + distance); }));
        }
        zooms.append(timeFrame(view, [&view] { QTest::keyClick(&view, Qt::Key_Plus); }));
    } while (view.transform().m11() < 1);
    printSpread("  A whole frame, zooming", zooms);
    printSpread("  A whole frame, panning", pans);
}

/// A layout replaces every item of the scene, the marker included.
void failOneNode(const MainWindow &window, GraphScene &scene)
{
    const QList<ObjectId> members = scene.layout().guests.keys();
    const ObjectId id = *std::ranges::find(members, "app-7", &ObjectId::name);
    const QGraphicsItem *marker = scene.addRect({});
    const QString patch = R"({"status": {"conditions": [{"type": "Ready", "status": "False", "reason": "BuildFailed",
        "message": "It broke.", "lastTransitionTime": "2026-01-01T00:00:00Z"}]}})";
    QProcess kubectl;
    kubectl.start("kubectl", {"patch", "-n", id.namespaceName, "kustomization", id.name, "--subresource=status",
                              "--type=merge", "--patch", patch});
    runUntil([&] { return scene.nodeItem(id)->node().state == State::Failed && window.isSettled(); });
    kubectl.waitForFinished();
    std::println("  A change of state caused {}", scene.items().contains(marker) ? "no layout" : "a layout");
}

} // namespace

void probeGraph(MainWindow &window)
{
    runUntil([&window] { return window.findChild<GraphView *>() && window.isSettled(); });
    GraphView &view = *window.findChild<GraphView *>();
    GraphScene &scene = *window.findChild<GraphScene *>();
    view.viewport()->repaint();
    std::println("As it opens, {} nodes: drawn {} ms after the start", scene.layout().nodes.size(),
                 millisecondsSinceStart());
    timeFrames(view);

    const double clicked = millisecondsNow();
    QTest::mouseClick(window.findChild<QAbstractButton *>("unfold"), Qt::LeftButton);
    runUntil([&window] { return window.isSettled(); });
    view.viewport()->repaint();
    std::println("Unfolded, {} nodes: drawn {:.0f} ms after the click", scene.layout().nodes.size(),
                 millisecondsNow() - clicked);
    timeFrames(view);
    failOneNode(window, scene);
}
