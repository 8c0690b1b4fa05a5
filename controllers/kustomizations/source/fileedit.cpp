#include "controllers/kustomizations/source/fileedit.h"

namespace Pilothouse::Flux {

SourceTreePtr FileEdit::appliedTo(const SourceTreePtr &tree) const
{
    if (!original || !tree)
        return tree;
    for (const auto &[path, file] : tree->files().asKeyValueRange()) {
        if (!isOf(file))
            continue;
        auto copy = std::make_shared<SourceTree>(*tree);
        copy->replaceFile(path, edited);
        return copy;
    }
    return tree;
}

} // namespace Pilothouse::Flux
