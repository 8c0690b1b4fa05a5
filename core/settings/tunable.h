#pragma once

#include "core/base/result.h"

#include <QMap>

namespace Pilothouse {

/// A setting that can be given as a flag, or under "options" in the settings file.
struct Tunable
{
    enum class Reach {
        Everywhere,
        Context, ///< The window uses it only in a context for which the user has given it.
        Cluster, ///< An approval: it holds only for a cluster that it was given on.
    };

    [[nodiscard]] bool isSwitch() const { return valueName == u"BOOL"; }
    [[nodiscard]] Tunable labelled(const QString &text) const
    {
        Tunable shown = *this;
        shown.label = text;
        return shown;
    }
    /// The first of its values that it does not accept.
    [[nodiscard]] std::optional<QString> faultIn(const QString &text) const
    {
        const QStringList values = isRepeatable ? text.split(u' ', Qt::SkipEmptyParts) : QStringList{text};
        const auto bad = std::ranges::find_if_not(values, accepts);
        return bad == values.end() ? std::nullopt : std::optional(*bad);
    }

    QString name;
    QString valueName;
    QString help;
    QString fallback;
    bool (*accepts)(const QString &value);
    bool isRepeatable = false; ///< Its values are kept with spaces between them, and flags add to the stored ones.
    QString label = {}; ///< With one, it is in the window's settings too.
    QString variable = {}; ///< Of the environment. It stands in for the fallback, and is not checked.
    Reach reach = Reach::Everywhere;
    bool isAddress = false; ///< Repeatable all the same, a flag's value may have spaces: they become %20.
};

/// By the tunable's name.
using TunableValues = QMap<QString, QString>;

} // namespace Pilothouse
