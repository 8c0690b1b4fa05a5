#pragma once

#include "core/settings/preferences.h"

#include <QIcon>

namespace Pilothouse {

/// As the settings have them.
QStringList colorNames();
/// The one that the user has chosen, or else one that follows from the context's name. Red is never given unasked.
QString colorNameOf(const QString &context, const Preferences &preferences);
QColor colorNamed(const QString &name);
QIcon swatchOf(const QString &name);

} // namespace Pilothouse
