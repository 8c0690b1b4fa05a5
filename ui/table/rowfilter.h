#pragma once

#include "core/graph/graph.h"

#include <QStringTokenizer>

namespace Pilothouse {

/// What the user has narrowed a page to.
struct RowFilter
{
    [[nodiscard]] bool isInNamespace(const Node &node) const
    {
        return namespaceName.isEmpty() || node.id.namespaceName == namespaceName;
    }

    /// Whether every word of the text is in the node's id, state or message, and its state and kind are wanted.
    [[nodiscard]] bool matches(const Node &node) const
    {
        const bool isWanted = (failing && isFailing(node.state)) || (drifted && node.state == State::Drifted);
        if (((failing || drifted) && !isWanted) || !(kinds.isEmpty() || kinds.contains(node.id.type)))
            return false;
        if (text.isEmpty())
            return true;
        const QString state = node.stateText();
        const std::array<QStringView, 5> texts{node.id.name, node.id.namespaceName, node.id.type.kind, state,
                                               node.message};
        const auto isFound = [&texts, &node](QStringView word) {
            if (word.contains(u'/') && node.id.text().contains(word, Qt::CaseInsensitive))
                return true;
            return std::ranges::any_of(texts,
                                       [word](QStringView in) { return in.contains(word, Qt::CaseInsensitive); });
        };
        return std::ranges::all_of(text.tokenize(u' ', Qt::SkipEmptyParts), isFound);
    }

    [[nodiscard]] bool isSearching() const
    {
        return failing || drifted || !kinds.isEmpty() || !text.trimmed().isEmpty();
    }

    QString namespaceName;
    QString text = {};
    bool failing = false;
    bool drifted = false;
    QList<GroupKind> kinds = {}; ///< Empty for all.
};

} // namespace Pilothouse
