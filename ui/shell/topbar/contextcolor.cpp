#include "ui/shell/topbar/contextcolor.h"

#include "core/base/result.h"

#include <QPainter>

namespace Pilothouse {
namespace {

const QList<std::pair<QString, QRgb>> colors{{u"blue"_s, 0x3b82f6},   {u"teal"_s, 0x14b8a6}, {u"green"_s, 0x65a30d},
                                             {u"purple"_s, 0x8b5cf6}, {u"pink"_s, 0xec4899}, {u"amber"_s, 0xf59e0b},
                                             {u"slate"_s, 0x64748b},  {u"red"_s, 0xdc2626}};

} // namespace

QStringList colorNames()
{
    QStringList names;
    for (const auto &[name, value] : colors)
        names.append(name);
    return names;
}

QString colorNameOf(const QString &context, const Preferences &preferences)
{
    const QString chosen = preferences.colors.value(context);
    return colorNames().contains(chosen) ? chosen : colors.at(qChecksum(context.toUtf8()) % (colors.size() - 1)).first;
}

QColor colorNamed(const QString &name)
{
    return colors.value(colorNames().indexOf(name)).second;
}

QIcon swatchOf(const QString &name)
{
    QPixmap pixmap(48, 48);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colorNamed(name));
    painter.drawRoundedRect(8, 8, 32, 32, 8, 8);
    return pixmap;
}

} // namespace Pilothouse
