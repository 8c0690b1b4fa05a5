#include "ui/pages/graph/graphimage.h"

#include "ui/pages/graph/graphscene.h"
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

} // namespace

Task<Result<QByteArray>> graphImage(Graph graph, ImageFormat format, StopToken stop)
{
    GraphScene scene;
    if (!co_await scene.arrange(GraphShape::of(graph, nodesAround(graph, {})), stop))
        co_return cancelled();
    scene.present(graph, {}, {});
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
