#pragma once

#include <QList>
#include <QString>

#include <string>

namespace Pilothouse::Flux {

/// One name in a folder on disk.
struct FolderEntry
{
    enum class Kind { File, MisnamedFile, Folder, SymbolicLink, Special };

    QString name;
    Kind kind = Kind::File;
    std::string place; ///< Its whole path, which need not be UTF-8.
};

/// What is directly in \a folder, as far as it can be read, and no more than \a most.
QList<FolderEntry> entriesOnDisk(const std::string &folder, qsizetype most);

} // namespace Pilothouse::Flux
