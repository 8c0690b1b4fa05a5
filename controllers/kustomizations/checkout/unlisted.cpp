#include "controllers/kustomizations/checkout/unlisted.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

bool isBuildFile(const SourceTree &tree, const QString &path)
{
    return BuildFile::names().contains(baseName(path)) && tree.file(path);
}

bool isYamlFile(const QString &path)
{
    return path.endsWith(u".yaml") || path.endsWith(u".yml");
}

/// All that any cluster's files may lead to. It reads their text, so that comments and templates count too.
class Mentions
{
public:
    explicit Mentions(const Checkout &checkout)
    {
        for (const auto &[path, file] : checkout.tree->files().asKeyValueRange()) {
            if (isBuildFile(*checkout.tree, path))
                addListed(file->text(), parentPath(path));
            else if (isYamlFile(path) && file->text().contains(u"kustomize.toolkit.fluxcd.io"))
                addPaths(file->text(), checkout.root);
        }
    }

    [[nodiscard]] bool contains(const QString &path) const { return m_paths.contains(path); }

private:
    void addListed(const QString &text, const QString &folder)
    {
        static const QRegularExpression word(uR"([^\s\[\]{},:="'#]+)"_s);
        static const QRegularExpression item(uR"((?m)- +(?:path: +)?["']?([^"'#\r\n]*[^"'#\s]))"_s);
        for (const QRegularExpression &form : {word, item}) {
            for (const QRegularExpressionMatch &match : form.globalMatch(text)) {
                if (const auto path = resolvePath(folder, match.captured(match.lastCapturedIndex())))
                    m_paths.insert(*path);
            }
        }
    }

    /// Of a path with a variable in it, the folder before that counts whole.
    void addPaths(const QString &text, const QString &root)
    {
        static const QRegularExpression field(uR"(\bpath"?: +["']?([^"'#,}\r\n]*))"_s);
        static const QRegularExpression fromVariable(uR"([^/]*(\$\{|<<).*)"_s);
        for (const QRegularExpressionMatch &match : field.globalMatch(text))
            m_paths.insert(childPath(root, confinedPath(match.captured(1).trimmed().remove(fromVariable))));
    }

    QSet<QString> m_paths;
};

class Search
{
public:
    Search(const Checkout &checkout, const Catalog &catalog)
        : m_checkout(checkout)
        , m_tree(*checkout.tree)
    {
        for (const Prediction &prediction : catalog.kustomizations) {
            m_read += prediction.reads;
            m_read.insert(prediction.kustomization->origin.start.file);
        }
    }

    QList<Warning> below(const QString &buildFile)
    {
        if (m_searched.contains(buildFile))
            return {};
        m_searched.insert(buildFile);
        return inFolder(parentPath(buildFile), buildFile);
    }

private:
    QList<Warning> inFolder(const QString &folder, const QString &buildFile)
    {
        QList<Warning> found;
        for (const QString &path : m_tree.entriesOf(folder)) {
            if (baseName(path).startsWith(u'.') || m_read.contains(path)
                || m_tree.file(childPath(path, u"Chart.yaml"_s)))
                continue;
            if (!m_tree.isFolder(path))
                found += ofFile(path, buildFile);
            else if (const QString own = BuildFile::pathsIn(m_tree, path).value(0); !own.isEmpty())
                found += ofBuildFolder(own, buildFile);
            else if (const QList<Warning> inner = inFolder(path, buildFile); !inner.isEmpty() && !isMentioned(path))
                found += inner;
        }
        return found;
    }

    QList<Warning> ofFile(const QString &path, const QString &buildFile)
    {
        const Manifest first = isYamlFile(path) ? m_tree.file(path)->manifests().value(0) : Manifest();
        if (first.id.type.kind.isEmpty() || first.id.name.isEmpty() || isMentioned(path))
            return {};
        const QString message = u"Nothing lists this file, so Flux never sees %1 %2. Add it to %3."_s;
        return {{message.arg(first.id.type.kind, first.id.name, buildFile), first.origin.start}};
    }

    QList<Warning> ofBuildFolder(const QString &own, const QString &buildFile)
    {
        if (m_read.contains(own) || m_tree.file(own)->text().contains(u"kind: Component")
            || isMentioned(parentPath(own)))
            return {};
        return {{u"Nothing lists this folder, so Flux never builds it. Add it to %1."_s.arg(buildFile), {own, 1}}};
    }

    bool isMentioned(const QString &path)
    {
        // Most checkouts have nothing in doubt, and are spared reading all files.
        if (!m_mentions)
            m_mentions.emplace(m_checkout);
        return m_mentions->contains(path);
    }

    const Checkout &m_checkout;
    const SourceTree &m_tree;
    QSet<QString> m_read;
    QSet<QString> m_searched;
    std::optional<Mentions> m_mentions;
};

} // namespace

QHash<ObjectId, QList<Warning>> findUnlisted(const Checkout &checkout, const Catalog &catalog)
{
    Search search(checkout, catalog);
    QHash<ObjectId, QList<Warning>> unlisted;
    for (const auto &[id, prediction] : catalog.kustomizations.asKeyValueRange()) {
        QStringList files = prediction.reads.values();
        files.removeIf([&checkout](const QString &file) { return !isBuildFile(*checkout.tree, file); });
        files.sort();
        for (const QString &file : std::as_const(files))
            unlisted[id] += search.below(file);
    }
    return unlisted;
}

} // namespace Pilothouse::Flux
