#include "tests/bench/figures.h"
#include "tests/bench/probes.h"
#include "ui/pages/graph/graphscene.h"
#include "ui/pages/graph/graphview.h"

#include <QFile>

namespace {

/// The new release is a node of the graph, so it shows when the graph is the new one.
void addRelease(const QString &name)
{
    const QString release = "---\n{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: %1}, "
                            "spec: {interval: 1h, chartRef: {kind: OCIRepository, name: app-0}}}\n";
    if (QFile file(qEnvironmentVariable("EDITED"));
        !file.open(QIODevice::Append) || file.write(release.arg(name).toUtf8()) < 0)
        qFatal("The file could not be edited.");
}

bool isDrawn(const GraphScene &scene, const QString &name)
{
    return std::ranges::any_of(scene.layout().guests, [&name](const QList<ObjectId> &guests) {
        return std::ranges::contains(guests, name, &ObjectId::name);
    });
}

} // namespace

void probeSave(MainWindow &window)
{
    runUntil([&window] { return window.findChild<GraphView *>() && window.isSettled(); });
    const GraphScene &scene = *window.findChild<GraphScene *>();
    QFile original(qEnvironmentVariable("EDITED"));
    const qint64 size = original.size();
    QList<double> times;
    for (int round = 0; round < 7; ++round) {
        const QString name = u"added-%1"_s.arg(round);
        const double saved = millisecondsNow();
        original.resize(size);
        addRelease(name);
        runUntil([&] { return isDrawn(scene, name); });
        window.findChild<GraphView *>()->viewport()->repaint();
        times.append(millisecondsNow() - saved);
        runUntil([&window] { return window.isSettled(); });
    }
    printSpread("In the window, from a save to the new graph", times);
}
