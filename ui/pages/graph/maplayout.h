#pragma once

#include "ui/pages/graph/graphlayout.h"
#include "ui/pages/graph/outline.h"

namespace Pilothouse {

/// What a map is to show, and in how much room.
struct MapChoices
{
    bool operator==(const MapChoices &) const = default;

    QSizeF room;
    QSet<ObjectId> pinned = {}; ///< Each has a chip of its own, whatever is folded.

    // These only push boxes down. So the map stays as it was while the user looks into it.
    QSet<ObjectId> revealed = {}; ///< Likewise a chip.
    QSet<ObjectId> unfolded = {}; ///< Hosts whose guests have chips.
    QHash<QString, bool> opened = {}; ///< By the title of a box.
};

/// Boxes in columns, as few of them folded as lets it fit in the room. If even that does not, it is taller.
GraphLayout layOutMap(const Outline &outline, const MapChoices &choices);

/// Room for all of \a outline with no box folded, in about the shape of a screen.
QSizeF roomForWhole(const Outline &outline, qsizetype pinnedCount);

} // namespace Pilothouse
