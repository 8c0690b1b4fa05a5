#pragma once

#include <QMap>
#include <QStringList>

namespace Pilothouse {

enum class Appearance { System, Light, Dark };

/// What the window keeps from one start to the next.
struct Preferences
{
    bool operator==(const Preferences &) const = default;

    QString context;
    QString namespaceName;
    QString view;
    QByteArray geometry;
    int panelWidth = 0; ///< Zero for the default.
    bool notifies = false;
    QMap<QString, QString> colors; ///< Their names, by context.
    QStringList kubeconfigs; ///< Added in the window.
    std::optional<QStringList> favouriteKinds; ///< No value until the user has chosen any.
    QStringList fleet; ///< Its contexts.
};

} // namespace Pilothouse
