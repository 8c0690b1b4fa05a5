#pragma once

#include "controllers/kustomizations/source/sourcetree.h"

namespace Pilothouse::Flux {

/// Other bytes for one file, in memory only, to see what a render makes of them.
struct FileEdit
{
    /// An archive that is unpacked again has other objects for the same files.
    [[nodiscard]] bool isOf(const SourceFilePtr &file) const
    {
        return original && file->origin() == original->origin() && file->digest() == original->digest();
    }

    /// \a tree itself, if the file is not in it.
    [[nodiscard]] SourceTreePtr appliedTo(const SourceTreePtr &tree) const;

    SourceFilePtr original = {};
    SourceFilePtr edited = {};
};

} // namespace Pilothouse::Flux
