#include "controllers/kustomizations/source/sourcetree.h"

#include "controllers/kustomizations/source/ignorerules.h"
#include "controllers/kustomizations/source/listing.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

#include <QSet>

#include <ranges>

namespace Pilothouse::Flux {
namespace {

/// Enough to be worth a thread for each core, and few enough for a stop to be noticed soon.
constexpr qsizetype mostFoldersAtOnce = 1000;

const QString gitFolder = u".git"_s;
const QString versionControlPatterns = u".git/\n.gitignore\n.gitmodules\n.gitattributes"_s;
const QString defaultPatterns =
    u"*.jpg\n*.jpeg\n*.gif\n*.png\n*.wmv\n*.flv\n*.tar.gz\n*.zip\n.github/\n.circleci/\n.travis.yml\n.gitlab-ci.yml\n"
    "appveyor.yml\n.drone.yml\ncloudbuild.yaml\ncodeship-services.yml\ncodeship-steps.yml\n"
    "**/.goreleaser.yml\n**/.sops.yaml\n**/.flux.yaml"_s;

} // namespace

Result<SourceTree> SourceTree::ofFolder(const QString &folder, const QString &originPrefix,
                                        const GitIgnores &gitIgnores, const StopToken &stop)
{
    SourceTree tree;
    QSet<QString> ignored;
    qsizetype listedCount = 0;
    for (QList<std::pair<QString, std::string>> unlisted{{QString(), folder.toStdString()}}; !unlisted.isEmpty();) {
        const auto lot = unlisted.first(std::min(unlisted.size(), mostFoldersAtOnce));
        unlisted.remove(0, lot.size());
        std::vector<QList<FolderEntry>> listings(lot.size());
        std::atomic<qsizetype> room = maxEntries + 1 - listedCount;
        onAllCores(lot.size(), [&](qsizetype i) {
            listings[i] = entriesOnDisk(lot[i].second, room);
            room -= listings[i].size();
        });
        listedCount = maxEntries + 1 - room;
        if (stop.stop_requested())
            return cancelled();
        if (listedCount > maxEntries) {
            return failure(Error::Kind::BadInput,
                           u"%1 holds more than %L2 files and folders."_s.arg(folder).arg(maxEntries),
                           u"Name the folder that Flux is given with --root."_s);
        }

        for (const auto &[parent, entries] : std::views::zip(std::views::keys(lot), listings)) {
            const bool isTop = parent.isEmpty() || std::ranges::contains(entries, gitFolder, &FolderEntry::name);
            const bool hasOwnPatterns = isTop && gitIgnores;
            for (const QString &path : hasOwnPatterns ? gitIgnores(parent) : QStringList())
                ignored.insert(path);
            for (const FolderEntry &entry : std::as_const(entries)) {
                const QString path = childPath(parent, entry.name);
                if (ignored.contains(path))
                    tree.omit(path, Omission::IgnoredByGit);
                else if (entry.name != gitFolder)
                    tree.addListed(entry, path, childPath(originPrefix, path));
                if (entry.kind == FolderEntry::Kind::Folder && tree.isFolder(path))
                    unlisted.append({path, entry.place});
            }
        }
    }
    return tree;
}

void SourceTree::addListed(const FolderEntry &entry, const QString &path, const QString &origin)
{
    switch (entry.kind) {
    case FolderEntry::Kind::File:
        addFile(path, std::make_shared<SourceFile>(origin, QString::fromStdString(entry.place)));
        break;
    case FolderEntry::Kind::MisnamedFile:
        addFile(path, misnamedFile(origin));
        break;
    case FolderEntry::Kind::Folder:
        addFolder(path);
        break;
    case FolderEntry::Kind::SymbolicLink:
        omit(path, Omission::SymbolicLink);
        break;
    case FolderEntry::Kind::Special:
        omit(path, Omission::SpecialFile);
        break;
    }
}

void SourceTree::addFile(const QString &path, const SourceFilePtr &file)
{
    if (!contains(path))
        addToParent(path);
    m_files.insert(path, file);
}

void SourceTree::addFolder(const QString &path)
{
    if (contains(path))
        return;
    addToParent(path);
    m_folders.insert(path, {});
}

void SourceTree::addToParent(const QString &path)
{
    const QString parent = parentPath(path);
    if (!m_folders.contains(parent))
        addFolder(parent);
    m_folders[parent].append(path);
}

void SourceTree::graft(const QString &folder, const SourceTree &other)
{
    addFolder(folder);
    for (const auto &[path, file] : other.m_files.asKeyValueRange())
        addFile(childPath(folder, path), file);
    for (const auto &[path, why] : other.m_omitted.asKeyValueRange())
        omit(childPath(folder, path), why);
}

void SourceTree::keepUnchanged(const SourceTree &earlier)
{
    QList<std::pair<SourceFilePtr *, SourceFilePtr>> pairs;
    for (const auto &[path, file] : m_files.asKeyValueRange()) {
        if (const SourceFilePtr known = earlier.file(path))
            pairs.append({&file, known});
    }
    onAllCores(pairs.size(), [&pairs](qsizetype i) {
        if (const auto &[file, known] = pairs.at(i); known->standsFor(**file))
            *file = known;
    });
}

SourceTree SourceTree::tracedInto(const std::shared_ptr<Footprint> &footprint) const
{
    SourceTree traced = *this;
    traced.m_footprint = footprint;
    return traced;
}

SourceFilePtr SourceTree::file(const QString &path) const
{
    SourceFilePtr found = m_files.value(path);
    if (m_footprint)
        m_footprint->files.insert(path, found);
    return found;
}

bool SourceTree::isFolder(const QString &path) const
{
    const bool isOne = m_folders.contains(path);
    if (m_footprint)
        m_footprint->isFolder.insert(path, isOne);
    return isOne;
}

QStringList SourceTree::entriesOf(const QString &folder) const
{
    QStringList entries = m_folders.value(folder);
    entries.sort();
    if (m_footprint)
        m_footprint->entries.insert(folder, entries);
    return entries;
}

QString SourceTree::whyAbsent(const QString &path) const
{
    QString outermost = path;
    for (QString part = path; !contains(part); part = parentPath(part)) {
        outermost = part;
        if (!m_omitted.contains(part))
            continue;
        switch (m_omitted.value(part)) {
        case Omission::SymbolicLink:
            return u"%1 a symbolic link, which Flux leaves out of a source"_s.arg(part == path ? u"is"
                                                                                               : u"leads through");
        case Omission::SpecialFile:
            return u"is not a regular file"_s;
        case Omission::IgnoredByGit:
            return u"is ignored by Git, so Flux will never have it"_s;
        case Omission::Ignored:
            return u"is left out of the source by .sourceignore, spec.ignore or Flux's default patterns"_s;
        }
    }
    QStringList neighbours;
    for (const QString &entry : entriesOf(parentPath(outermost)))
        neighbours.append(baseName(entry));
    const QString nearest = nearestName(baseName(outermost), neighbours);
    return nearest.isEmpty() ? u"does not exist"_s : u"does not exist (did you mean %1?)"_s.arg(nearest);
}

SourceTree SourceTree::subtree(const QString &folder) const
{
    if (folder.isEmpty())
        return *this;
    SourceTree tree;
    for (const QString &path : folders()) {
        if (isWithin(path, folder))
            tree.addFolder(pathBelow(path, folder));
    }
    for (const auto &[path, file] : m_files.asKeyValueRange()) {
        if (isWithin(path, folder))
            tree.addFile(pathBelow(path, folder), file);
    }
    for (const auto &[path, why] : m_omitted.asKeyValueRange()) {
        if (isWithin(path, folder))
            tree.omit(pathBelow(path, folder), why);
    }
    return tree;
}

SourceTree SourceTree::asArtifact(const QString &specIgnore) const
{
    IgnoreRules rules;
    rules.add(versionControlPatterns);
    const qsizetype builtIn = rules.count();
    QStringList outerFirst = folders();
    outerFirst.sort();
    for (const QString &folder : std::as_const(outerFirst)) {
        if (const SourceFilePtr patterns = file(childPath(folder, u".sourceignore"_s)))
            rules.add(patterns->text(), folder);
    }
    rules.add(specIgnore);
    // One pattern of the user's, anywhere, switches all the defaults off.
    if (rules.count() == builtIn)
        rules.add(defaultPatterns);

    const QStringList paths = outerFirst + m_files.keys();
    std::vector<char> isIgnored(paths.size()); // Not of bool, whose neighbours share a byte.
    onAllCores(paths.size(),
               [&](qsizetype i) { isIgnored[i] = rules.ignores(paths[i], i < outerFirst.size()) ? 1 : 0; });

    SourceTree artifact = *this;
    QSet<QString> thinned;
    for (qsizetype i = paths.size() - 1; i >= 0; --i) {
        const QString &path = paths[i];
        if (thinned.contains(path))
            artifact.m_folders[path].removeIf([&artifact](const QString &entry) { return !artifact.contains(entry); });
        if (isIgnored[i] == 0)
            continue;
        artifact.omit(path, Omission::Ignored);
        artifact.m_files.remove(path);
        // A "!" may have brought back something that is in it.
        if (artifact.m_folders.value(path).isEmpty())
            artifact.m_folders.remove(path);
        thinned.insert(parentPath(path));
    }
    return artifact;
}

} // namespace Pilothouse::Flux
