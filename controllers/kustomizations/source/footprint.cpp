#include "controllers/kustomizations/source/footprint.h"

#include "controllers/kustomizations/source/sourcetree.h"

namespace Pilothouse::Flux {
namespace {

bool isAlike(const SourceFilePtr &before, const SourceFilePtr &now)
{
    if (before == now)
        return true;
    if (!before || !now || before->origin() != now->origin())
        return false;
    return !before->wasRead() || (before->bytes() && before->digest() == now->digest());
}

} // namespace

bool Footprint::holdsIn(const SourceTree &tree) const
{
    for (const auto &[path, file] : files.asKeyValueRange()) {
        if (!isAlike(file, tree.file(path)))
            return false;
    }
    for (const auto &[path, answer] : isFolder.asKeyValueRange()) {
        if (tree.isFolder(path) != answer)
            return false;
    }
    for (const auto &[folder, paths] : entries.asKeyValueRange()) {
        if (tree.entriesOf(folder) != paths)
            return false;
    }
    return true;
}

qsizetype Footprint::byteCount() const
{
    qsizetype count = 0;
    for (const SourceFilePtr &file : files) {
        if (file && file->wasRead() && file->bytes())
            count += file->bytes()->size();
    }
    return count;
}

} // namespace Pilothouse::Flux
