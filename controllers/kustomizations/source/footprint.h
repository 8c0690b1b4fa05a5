#pragma once

#include "controllers/kustomizations/source/sourcefile.h"

namespace Pilothouse::Flux {

class SourceTree;

/// All that some work has asked of a tree, with the answers. It would come to the same on any tree that gives those.
struct Footprint
{
    [[nodiscard]] bool holdsIn(const SourceTree &tree) const;
    /// Of the files that were read.
    [[nodiscard]] qsizetype byteCount() const;

    QHash<QString, SourceFilePtr> files; ///< Null for one that was not there.
    QHash<QString, bool> isFolder;
    QHash<QString, QStringList> entries;
};

using FootprintPtr = std::shared_ptr<const Footprint>;

} // namespace Pilothouse::Flux
