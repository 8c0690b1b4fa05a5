#include "controllers/kustomizations/source/listing.h"

#include <filesystem>

namespace Pilothouse::Flux {
namespace {

FolderEntry::Kind kindOnDisk(const std::filesystem::directory_entry &entry)
{
    using enum FolderEntry::Kind;
    std::error_code error;
    if (entry.is_symlink(error))
        return SymbolicLink;
    if (entry.is_directory(error))
        return Folder;
    if (!entry.is_regular_file(error))
        return Special;
    return QByteArrayView(entry.path().native()).isValidUtf8() ? File : MisnamedFile;
}

} // namespace

QList<FolderEntry> entriesOnDisk(const std::string &folder, qsizetype most)
{
    // Qt's own listing passes over names that are not UTF-8, at which Flux fails.
    using Listing = std::filesystem::directory_iterator;
    QList<FolderEntry> entries;
    std::error_code error;
    for (Listing entry(folder, error); entry != Listing() && entries.size() < most; entry.increment(error)) {
        const std::filesystem::path &place = entry->path();
        entries.append({QString::fromStdString(place.filename().native()), kindOnDisk(*entry), place.native()});
    }
    return entries;
}

} // namespace Pilothouse::Flux
