#include "controllers/kustomizations/source/sourcetree.h"

#include "controllers/kustomizations/source/ignorerules.h"
#include "core/base/text.h"

#include <QSet>

namespace Pilothouse::Flux {
namespace {

const QString versionControlPatterns = u".git/\n.gitignore\n.gitmodules\n.gitattributes"_s;
const QString defaultPatterns =
    u"*.jpg\n*.jpeg\n*.gif\n*.png\n*.wmv\n*.flv\n*.tar.gz\n*.zip\n.github/\n.circleci/\n.travis.yml\n.gitlab-ci.yml\n"
    "appveyor.yml\n.drone.yml\ncloudbuild.yaml\ncodeship-services.yml\ncodeship-steps.yml\n"
    "**/.goreleaser.yml\n**/.sops.yaml\n**/.flux.yaml"_s;

} // namespace

Result<SourceTree> SourceTree::ofFolder(const QString &folder, const QString &originPrefix,
                                        const GitIgnores &gitIgnores, const StopToken &stop)
{
    // Qt's own listing passes over names that are not UTF-8, at which Flux fails.
    using Listing = std::filesystem::directory_iterator;
    SourceTree tree;
    QSet<QString> ignored;
    QList<std::pair<QString, std::filesystem::path>> unlisted{{QString(), folder.toStdString()}};
    while (!unlisted.isEmpty()) {
        const auto [parent, place] = unlisted.takeLast();
        for (const QString &path : gitIgnores ? gitIgnores(parent) : QStringList())
            ignored.insert(path);
        std::error_code error;
        for (Listing entry(place, error); entry != Listing(); entry.increment(error)) {
            const QString name = QString::fromStdString(entry->path().filename().native());
            const QString path = childPath(parent, name);
            if (stop.stop_requested())
                return cancelled();
            if (ignored.contains(path))
                tree.omit(path, Omission::IgnoredByGit);
            else if (name != u".git")
                tree.addListed(*entry, path, childPath(originPrefix, path));
            if (tree.isFolder(path))
                unlisted.append({path, entry->path()});
            if (tree.m_files.size() + tree.m_folders.size() > maxEntries) {
                return failure(Error::Kind::BadInput,
                               u"%1 holds more than %L2 files and folders."_s.arg(folder).arg(maxEntries),
                               u"Name the folder that Flux is given with --root."_s);
            }
        }
    }
    return tree;
}

void SourceTree::addListed(const std::filesystem::directory_entry &entry, const QString &path, const QString &origin)
{
    const std::string &place = entry.path().native();
    std::error_code error;
    if (entry.is_symlink(error))
        omit(path, Omission::SymbolicLink);
    else if (entry.is_directory(error))
        addFolder(path);
    else if (!entry.is_regular_file(error))
        omit(path, Omission::SpecialFile);
    else if (QByteArrayView(place).isValidUtf8())
        addFile(path, std::make_shared<SourceFile>(origin, QString::fromStdString(place)));
    else
        addFile(path, misnamedFile(origin));
}

void SourceTree::addFile(const QString &path, const SourceFilePtr &file)
{
    if (!contains(path)) {
        addFolder(parentPath(path));
        m_folders[parentPath(path)].append(path);
    }
    m_files.insert(path, file);
}

void SourceTree::addFolder(const QString &path)
{
    if (contains(path))
        return;
    addFolder(parentPath(path));
    m_folders[parentPath(path)].append(path);
    m_folders.insert(path, {});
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
    for (const auto &[path, file] : m_files.asKeyValueRange()) {
        if (const SourceFilePtr known = earlier.file(path); known && known->standsFor(*file))
            file = known;
    }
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

    SourceTree artifact;
    artifact.m_omitted = m_omitted;
    for (const QString &path : std::as_const(outerFirst)) {
        if (rules.ignores(path, true))
            artifact.omit(path, Omission::Ignored);
        else
            artifact.addFolder(path);
    }
    for (const auto &[path, file] : m_files.asKeyValueRange()) {
        if (rules.ignores(path, false))
            artifact.omit(path, Omission::Ignored);
        else
            artifact.addFile(path, file);
    }
    return artifact;
}

} // namespace Pilothouse::Flux
