#include "controllers/kustomizations/specs/artifactgenerator.h"

#include "controllers/kustomizations/objects/fluxobject.h"
#include "controllers/kustomizations/source/glob.h"
#include "core/yaml/writer.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

const QRegularExpression wildcard(uR"([*?\[\]])"_s);

/// Even if it is empty, and others follow.
QJsonObject firstDocumentOf(const SourceFile &file)
{
    const Yaml::Document first = file.documents().value_or(QList<Yaml::Document>()).value(0);
    return first.index == 0 ? first.value.toObject() : QJsonObject();
}

/// Carries out one rule, as source-watcher does: like cp, but "folder/**" drops the folder from the paths.
class Copier
{
public:
    Copier(const CopyRule &rule, const SourceTree &source, SourceTree &artifact)
        : m_rule(rule)
        , m_source(source)
        , m_artifact(artifact)
    {
    }

    /// False if the rule names nothing.
    bool run(const QString &destination)
    {
        const QString from = confinedPath(m_rule.from);
        if (!from.contains(wildcard)) {
            const bool goesInside =
                m_source.isFolder(from) || m_rule.to.endsWith(u'/') || m_artifact.isFolder(destination);
            m_base = m_source.isFolder(from) ? from : QString();
            copy(from, goesInside ? childPath(destination, baseName(from)) : destination);
            return m_source.contains(from);
        }
        m_base = parentPath(from.first(from.indexOf(wildcard)));
        const bool dropsFolder = from == childPath(m_base, u"**"_s);
        const QStringList found = matchesOf(from);
        for (const QString &path : found)
            copy(path, childPath(destination, dropsFolder ? pathBelow(path, m_base) : path));
        return !found.isEmpty();
    }

private:
    /// Here "**" is one segment like "*". It reaches deeper only because folders are copied whole.
    [[nodiscard]] QStringList matchesOf(const QString &pattern) const
    {
        QStringList found{QString()};
        for (const QString &segment : pattern.split(u'/')) {
            QStringList entries;
            for (const QString &folder : std::as_const(found))
                entries += m_source.entriesOf(folder);
            entries.removeIf([glob = Glob(segment)](const QString &path) { return !glob.matches(baseName(path)); });
            found = entries;
        }
        return found;
    }

    [[nodiscard]] bool isExcluded(const QString &path) const
    {
        return std::ranges::any_of(m_rule.exclude, [&](const QString &pattern) {
            return matchesPath(pattern, path) || matchesPath(pattern, pathBelow(path, m_base))
                   || matchesPath(pattern, baseName(path));
        });
    }

    void copy(const QString &from, const QString &to)
    {
        if (!m_source.contains(from) || isExcluded(from))
            return;
        if (const SourceFilePtr file = m_source.file(from)) {
            const SourceFilePtr existing = m_rule.strategy == u"Merge" ? m_artifact.file(to) : nullptr;
            m_artifact.addFile(to, existing ? mergedFile(existing, file) : file);
            return;
        }
        m_artifact.addFolder(to);
        for (const QString &entry : m_source.entriesOf(from))
            copy(entry, childPath(to, baseName(entry)));
    }

    static SourceFilePtr mergedFile(const SourceFilePtr &base, const SourceFilePtr &overlay)
    {
        return std::make_shared<SourceFile>(overlay->origin(), [base, overlay]() -> Result<QByteArray> {
            if (const std::optional<Error> fault = base->parseFault().or_else([&] { return overlay->parseFault(); }))
                return failure(Error::Kind::BadInput, u"It cannot be merged: "_s + fault->text());
            return Yaml::write(mergedValues(firstDocumentOf(*base), firstDocumentOf(*overlay))).toUtf8();
        });
    }

    const CopyRule &m_rule;
    const SourceTree &m_source;
    SourceTree &m_artifact;
    QString m_base; ///< What the excluded patterns may be relative to.
};

} // namespace

QList<GeneratedArtifact> GeneratedArtifact::allOf(const Manifest &generator)
{
    const QString &home = generator.id.namespaceName;
    const QJsonValue spec = generator.json.value(u"spec");
    QMap<QString, ObjectId> sources;
    for (const QJsonValue source : spec[u"sources"].toArray()) {
        sources[source[u"alias"].toString()] = {
            {sourceGroup, source[u"kind"].toString()}, source[u"namespace"].toString(home), source[u"name"].toString()};
    }

    QList<GeneratedArtifact> artifacts;
    for (const QJsonValue entry : spec[u"artifacts"].toArray()) {
        const Location location = generator.origin.of(u"spec.artifacts[%1].copy"_s.arg(artifacts.size()));
        GeneratedArtifact artifact{{externalArtifactKind, home, entry[u"name"].toString()}, location, {}, {}};
        for (const QJsonValue rule : entry[u"copy"].toArray()) {
            const QString from = rule[u"from"].toString();
            const QString alias = from.section(u'/', 0, 0).mid(1);
            artifact.rules.append({alias, from.section(u'/', 1), rule[u"to"].toString(), stringsOf(rule[u"exclude"]),
                                   rule[u"strategy"].toString(), rule[u"optional"].toBool(), location});
            if (sources.contains(alias))
                artifact.sources.insert(alias, sources.value(alias));
        }
        artifacts.append(artifact);
    }
    return artifacts;
}

Result<SourceTree> GeneratedArtifact::compose(const QHash<QString, SourceTreePtr> &trees) const
{
    SourceTree artifact;
    for (const CopyRule &rule : rules) {
        const auto refuse = [&rule](const QString &cause) {
            return failureAt(u"The ArtifactGenerator cannot copy @%1/%2: %3."_s.arg(rule.alias, rule.from, cause),
                             rule.location);
        };
        const std::optional<QString> destination = resolvePath({}, rule.to.section(u'/', 1));
        if (!trees.contains(rule.alias))
            return refuse(u"it has no source with that alias"_s);
        if (!destination || !rule.to.startsWith(u"@artifact/"))
            return refuse(u"the destination must be inside @artifact/"_s);
        if (rule.strategy == u"Extract")
            return refuse(u"Pilothouse does not unpack archives"_s);
        if (!Copier(rule, *trees.value(rule.alias), artifact).run(*destination) && !rule.isOptional)
            return refuse(u"nothing in the source matches"_s);
        if (artifact.files().size() > SourceTree::maxEntries)
            return refuse(u"the artifact would hold more than %L1 files"_s.arg(SourceTree::maxEntries));
    }
    return artifact;
}

} // namespace Pilothouse::Flux
