#include "controllers/kustomizations/charts/valuesschema.h"

#include "controllers/kustomizations/source/digest.h"

#include <QJsonArray>
#include <QUrl>

namespace Pilothouse::Flux {
namespace {

constexpr qsizetype maxFetchedSchemas = 500;

QUrl baseWithin(const QJsonValue &schema, const QUrl &outer)
{
    const QJsonValue id = schema[u"$id"];
    return id.isString() ? outer.resolved(QUrl(id.toString())).adjusted(QUrl::RemoveFragment) : outer;
}

/// A schema answers for these addresses itself.
void collectIds(const QJsonValue &schema, const QUrl &outer, QSet<QUrl> &ids)
{
    const QUrl base = baseWithin(schema, outer);
    ids.insert(base);
    for (const QJsonValue member : schema.toObject())
        collectIds(member, base, ids);
    for (const QJsonValue item : schema.toArray())
        collectIds(item, base, ids);
}

QString pathFor(const QUrl &url)
{
    return u"schemas/%1.json"_s.arg(QLatin1StringView(digestOf(url.toEncoded()).toHex().first(24)));
}

class Localiser
{
public:
    QJsonObject run(const QJsonObject &schema, const QUrl &address)
    {
        m_ownIds.clear();
        collectIds(schema, address, m_ownIds);
        return localised(schema, address).toObject();
    }

    QList<QUrl> wanted;

private:
    QJsonValue localised(const QJsonValue &schema, const QUrl &outer)
    {
        const QUrl base = baseWithin(schema, outer);
        QJsonArray items = schema.toArray();
        for (QJsonValueRef item : items)
            item = localised(item, base);
        if (!schema.isObject())
            return schema.isArray() ? items : schema;
        QJsonObject members = schema.toObject();
        for (auto member = members.begin(); member != members.end(); ++member) {
            const bool isReference = member.key() == u"$ref" && member->isString();
            *member = isReference ? localReference(member->toString(), base) : localised(*member, base);
        }
        return members;
    }

    QString localReference(const QString &reference, const QUrl &base)
    {
        const QUrl target = base.resolved(QUrl(reference)).adjusted(QUrl::RemoveFragment);
        // Helm has the drafts' own schemas.
        if (!target.scheme().startsWith(u"http") || m_ownIds.contains(target) || target.host() == u"json-schema.org")
            return reference;
        if (!wanted.contains(target))
            wanted.append(target);
        const QString fragment = reference.contains(u'#') ? u'#' + reference.section(u'#', 1) : QString();
        // The folder differs from run to run, and the chart's digest must not.
        return u"file:///proc/self/cwd/"_s + pathFor(target) + fragment;
    }

    QSet<QUrl> m_ownIds;
};

} // namespace

Result<LocalSchemas> LocalSchemas::of(const QMap<QString, SourceFilePtr> &chartFiles, Remotes &remotes)
{
    LocalSchemas schemas;
    Localiser localiser;
    for (const auto &[path, file] : chartFiles.asKeyValueRange()) {
        if (baseName(path) != u"values.schema.json")
            continue;
        const QJsonObject schema = QJsonDocument::fromJson(file->text().toUtf8()).object();
        if (const QJsonObject local = localiser.run(schema, {}); local != schema)
            schemas.rewritten.insert(path, fileHolding(compactJson(local), file->origin()));
    }
    std::optional<Error> awaited;
    for (qsizetype i = 0; i < localiser.wanted.size(); ++i) {
        if (i == maxFetchedSchemas)
            return failure(Error::Kind::Refused, u"It refers to more than %1 others."_s.arg(maxFetchedSchemas));
        const QUrl url = localiser.wanted.at(i);
        const Remote remote{Remote::Kind::File, url.toString(QUrl::FullyEncoded)};
        const Result<Fetched> fetched = remotes.get(remote);
        if (!fetched && isAwaited(fetched.error())) {
            awaited = fetched.error();
            continue;
        }
        if (!fetched)
            return failure(fetched.error());
        const QJsonDocument schema = QJsonDocument::fromJson(fetched->bytes);
        if (!schema.isObject())
            return failure(Error::Kind::Rejected, u"%1 is not a JSON schema."_s.arg(remote.text()));
        schemas.fetched.insert(pathFor(url), compactJson(localiser.run(schema.object(), url)));
    }
    if (awaited)
        return failure(*awaited);
    return schemas;
}

} // namespace Pilothouse::Flux
