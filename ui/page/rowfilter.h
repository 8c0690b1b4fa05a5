#pragma once

#include "core/graph/graph.h"

namespace Pilothouse {

/// What the user has narrowed a page to.
struct RowFilter
{
    [[nodiscard]] bool isInNamespace(const Node &node) const
    {
        return namespaceName.isEmpty() || node.id.namespaceName == namespaceName;
    }

    /// Whether every word of the text is in the node's id, state or message, and its state is one of those wanted.
    [[nodiscard]] bool matches(const Node &node) const
    {
        const bool isWanted = (failing && isFailing(node.state)) || (drifted && node.state == State::Drifted);
        if ((failing || drifted) && !isWanted)
            return false;
        const QString haystack = node.id.text() + u' ' + node.stateText() + u' ' + node.message;
        const auto isFound = [&haystack](const QString &word) { return haystack.contains(word, Qt::CaseInsensitive); };
        return std::ranges::all_of(text.split(u' ', Qt::SkipEmptyParts), isFound);
    }

    [[nodiscard]] bool isSearching() const { return failing || drifted || !text.trimmed().isEmpty(); }

    QString namespaceName;
    QString text = {};
    bool failing = false;
    bool drifted = false;
};

} // namespace Pilothouse
