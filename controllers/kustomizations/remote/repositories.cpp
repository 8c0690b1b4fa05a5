#include "controllers/kustomizations/remote/repositories.h"

#include "controllers/kustomizations/remote/semver.h"
#include "core/base/text.h"
#include "core/secrets/masking.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

const QString tagPrefix = u"refs/tags/"_s;

Result<QStringList> tagsOf(const Remote &tags, Remotes &remotes)
{
    return remotes.get(tags).transform(
        [](const Fetched &listing) { return QString::fromUtf8(listing.bytes).split(u'\n', Qt::SkipEmptyParts); });
}

Result<QString> chooseSpeltTag(const QString &range, QStringList tags, const QString &subject)
{
    return chooseVersion(range, tags.replaceInStrings(u"_"_s, u"+"_s), subject).transform([](QString version) {
        return QString(version.replace(u'+', u'_'));
    });
}

/// The full name of the ref that \a ref chooses.
Result<QString> chooseRef(const QJsonValue &ref, const QMap<QString, QString> &refs, const QString &subject)
{
    if (const QString name = scalarText(ref[u"name"]); !name.isEmpty())
        return name;
    if (const QString tag = scalarText(ref[u"tag"]); !tag.isEmpty())
        return tagPrefix + tag;
    if (const QString range = scalarText(ref[u"semver"]); !range.isEmpty()) {
        QStringList tags;
        for (const QString &name : refs.keys()) {
            if (name.startsWith(tagPrefix))
                tags.append(name.sliced(tagPrefix.size()));
        }
        return chooseVersion(range, tags, subject).transform([](const QString &tag) { return tagPrefix + tag; });
    }
    const QString branch = scalarText(ref[u"branch"]);
    return u"refs/heads/"_s + (branch.isEmpty() ? u"master"_s : branch);
}

Result<QString> chooseImage(const Remote &repository, const QJsonValue &spec, Remotes &remotes)
{
    const QJsonValue ref = spec[u"ref"];
    if (const QString digest = ref[u"digest"].toString(); !digest.isEmpty())
        return digest;
    const QString range = scalarText(ref[u"semver"]);
    if (const QString tag = scalarText(ref[u"tag"]); range.isEmpty())
        return tag.isEmpty() ? u"latest"_s : tag;

    const QRegularExpression filter(ref[u"semverFilter"].toString());
    if (!filter.isValid())
        return failure(Error::Kind::BadInput, u"semverFilter is not a regular expression."_s);
    return tagsOf(repository, remotes).and_then([&](const QStringList &tags) {
        const bool isChart = spec[u"layerSelector"][u"mediaType"] == chartLayerType;
        return isChart ? chooseSpeltTag(range, tags.filter(filter), repository.text())
                       : chooseVersion(range, tags.filter(filter), repository.text());
    });
}

/// A reference that leads nowhere is blamed on the field that chose it, and anything else on the address.
std::unexpected<Error> failureOf(const Manifest &repository, const Error &error, const QStringList &byPrecedence)
{
    const QJsonObject ref = repository.json[u"spec"][u"ref"].toObject();
    const auto chosen = std::ranges::find_if(byPrecedence, [&ref](const QString &key) { return ref.contains(key); });
    const bool isOfRef = error.kind == Error::Kind::NotFound || error.kind == Error::Kind::BadInput;
    const QString field = isOfRef && chosen != byPrecedence.end() ? u"spec.ref."_s + *chosen : u"spec.url"_s;
    return failure(blamed(error, repository.origin, field));
}

Result<RemoteArtifact> commitOf(const QString &url, const QJsonValue &ref, Remotes &remotes)
{
    RemoteArtifact artifact{{}, scalarText(ref[u"commit"])};
    if (artifact.revision.isEmpty()) {
        const Result<QMap<QString, QString>> refs = refsOf(url, remotes);
        const Result<QString> name =
            refs.and_then([&](const QMap<QString, QString> &all) { return chooseRef(ref, all, forDisplay(url)); });
        if (!name)
            return failure(name.error());
        if (!refs->contains(*name)) {
            const QString nearest = nearestName(*name, refs->keys()).section(u'/', 2);
            const QString hint = nearest.isEmpty() ? nearest : u" Did you mean %1?"_s.arg(nearest);
            return failure(Error::Kind::NotFound, u"%1 has no %2.%3"_s.arg(forDisplay(url), *name, hint));
        }
        artifact.revision = refs->value(*name);
        artifact.name = name->section(u'/', 2);
    }
    return remotes.get({Remote::Kind::GitCommit, url, artifact.revision}).transform([&](const Fetched &commit) {
        artifact.tree = commit.tree;
        return artifact;
    });
}

} // namespace

Result<QMap<QString, QString>> refsOf(const QString &url, Remotes &remotes)
{
    return remotes.get({Remote::Kind::GitRefs, url}).transform([](const Fetched &listing) {
        QMap<QString, QString> refs;
        // Each line is "COMMIT<tab>NAME". That of an annotated tag is followed by one for "NAME^{}".
        for (const QString &line : QString::fromUtf8(listing.bytes).split(u'\n', Qt::SkipEmptyParts))
            refs.insert(line.section(u'\t', 1).remove(u"^{}"_s), line.section(u'\t', 0, 0));
        return refs;
    });
}

Result<QString> chooseChartTag(const Remote &tags, const QString &range, Remotes &remotes)
{
    if (Version::parse(range))
        return QString(range).replace(u'+', u'_');
    return tagsOf(tags, remotes).and_then([&](const QStringList &all) {
        return chooseSpeltTag(range, all, tags.text());
    });
}

Result<RemoteArtifact> fetchGitRepository(const Manifest &repository, Remotes &remotes)
{
    const QJsonValue spec = repository.json[u"spec"];
    const Result<RemoteArtifact> artifact = commitOf(spec[u"url"].toString(), spec[u"ref"], remotes);
    if (!artifact)
        return failureOf(repository, artifact.error(), {u"commit"_s, u"name"_s, u"tag"_s, u"semver"_s, u"branch"_s});
    if (spec[u"recurseSubmodules"].toBool() && artifact->tree->file(u".gitmodules"_s)) {
        const QString message = u"Its submodules are not fetched. Clone it, and add --source %1=FOLDER."_s;
        return failureAt(message.arg(repository.id.text()), repository.origin.of(u"spec.recurseSubmodules"_s),
                         Error::Kind::Refused);
    }
    return artifact;
}

Result<RemoteArtifact> fetchOciRepository(const Manifest &repository, Remotes &remotes)
{
    const QJsonValue spec = repository.json[u"spec"];
    Remote remote{.kind = Remote::Kind::Tags, .url = spec[u"url"].toString(), .isInsecure = spec[u"insecure"].toBool()};
    const Result<Fetched> image = chooseImage(remote, spec, remotes).and_then([&](const QString &reference) {
        remote.kind = Remote::Kind::Image;
        remote.reference = reference;
        remote.mediaType = spec[u"layerSelector"][u"mediaType"].toString();
        return remotes.get(remote);
    });
    if (!image)
        return failureOf(repository, image.error(), {u"digest"_s, u"semver"_s, u"tag"_s});
    return RemoteArtifact{image->tree, image->digest, remote.reference.contains(u':') ? QString() : remote.reference};
}

} // namespace Pilothouse::Flux
