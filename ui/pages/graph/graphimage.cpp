#include "ui/pages/graph/graphimage.h"

#include "ui/pages/graph/flowlayout.h"
#include "ui/pages/graph/graphscene.h"
#include "ui/pages/graph/maplayout.h"
#include "ui/theme/theme.h"

#include <QBuffer>
#include <QPainter>
#include <QSvgGenerator>

namespace Pilothouse {
namespace {

constexpr qreal maxPixels = 64e6;
constexpr qreal maxSide = 32000;

void draw(GraphScene &scene, const QRectF &area, QPaintDevice &device, const QSize &size)
{
    QPainter painter(&device);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    painter.fillRect(QRect({}, size), Theme::current().canvas);
    scene.render(&painter, QRectF({}, size), area);
}

/// As the window would have it, if it were large enough to fold no box.
GraphLayout layoutForPicture(const Graph &graph, const QList<QSizeF> &cardSizes)
{
    const QSet<ObjectId> all = nodesAround(graph, {});
    if (all.size() <= largestFlow)
        return layOutFlow(GraphShape::of(graph, all), cardSizes);
    const Outline outline = Outline::of(graph, all, std::nullopt);
    const QList<ObjectId> causes = graph.firstCauses();
    return layOutMap(outline, {roomForWhole(outline, causes.size()), {causes.cbegin(), causes.cend()}});
}

} // namespace

Task<Result<QByteArray>> graphImage(Graph graph, ImageFormat format, StopToken stop)
{
    const auto work = std::bind_front(layoutForPicture, graph, CardItem::sizesFor(graph.nodes().keys()));
    const std::optional<GraphLayout> layout = co_await onWorker(work, stop);
    if (!layout)
        co_return cancelled();
    GraphScene scene;
    scene.arrange(*layout);
    scene.present(graph, {});
    const QRectF area = scene.itemsBoundingRect().adjusted(-16, -16, 16, 16);

    QBuffer file;
    if (format == ImageFormat::Svg) {
        QSvgGenerator svg;
        svg.setOutputDevice(&file);
        svg.setTitle(u"Dependency graph"_s);
        svg.setSize(area.size().toSize());
        svg.setViewBox(QRect({}, svg.size()));
        draw(scene, area, svg, svg.size());
    } else {
        const qreal scale = std::min({2.0, std::sqrt(maxPixels / (area.width() * area.height())),
                                      maxSide / std::max(area.width(), area.height())});
        QImage image((area.size() * scale).toSize(), QImage::Format_RGB32);
        draw(scene, area, image, image.size());
        image.save(&file, "png");
    }
    co_return file.data();
}

} // namespace Pilothouse
