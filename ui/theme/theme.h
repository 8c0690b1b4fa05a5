#pragma once

#include "core/graph/state.h"
#include "core/settings/preferences.h"

#include <QColor>
#include <QFont>

namespace Pilothouse {

/// The window's colours, for whatever paints itself. Ordinary widgets get them through the palette and style sheet.
struct Theme
{
    static const Theme &current();
    /// Restyles the whole application.
    static void apply(Appearance appearance);

    [[nodiscard]] QColor colorOf(State state) const;

    QColor chrome; ///< Bars and the sidebar.
    QColor surface; ///< Tables, panels and nodes.
    QColor canvas; ///< Behind the graph.
    QColor border;
    QColor text;
    QColor muted;
    QColor accent;
    QColor selection;
    QColor good;
    QColor bad;
    QColor warning;
    QColor change;
};

/// \a color laid thinly over \a base.
QColor tinted(const QColor &base, const QColor &color, float amount);

QFont interfaceFont(int pixelSize = 13, QFont::Weight weight = QFont::Normal);
QFont codeFont();

} // namespace Pilothouse
