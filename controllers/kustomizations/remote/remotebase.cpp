#include "controllers/kustomizations/remote/remotebase.h"

#include "controllers/kustomizations/remote/repositories.h"
#include "controllers/kustomizations/source/digest.h"
#include "core/secrets/masking.h"

#include <QRegularExpression>
#include <QUrlQuery>

namespace Pilothouse::Flux {
namespace {

QString withScheme(QString address)
{
    static const QRegularExpression scpForm(uR"(\A([\w-]+@[^/:]+)[:/])"_s);
    static const QRegularExpression bareGitHub(uR"(\A(gh:|github\.com[/:]))"_s,
                                               QRegularExpression::CaseInsensitiveOption);
    if (address.startsWith(u"git::"))
        address.remove(0, 5);
    return address.replace(scpForm, uR"(ssh://\1/)"_s).replace(bareGitHub, u"https://github.com/"_s);
}

/// Where the repository's own address ends: at a mark, or else after an owner and a name.
qsizetype endOfRepository(const QString &address)
{
    static const QRegularExpression marked(uR"(\A\w+://[^/]*/(?:.*?_git/[^/]+|.*?(?=//)|.*?\.git(?=/|\z)))"_s);
    static const QRegularExpression plain(uR"(\A\w+://[^/]*/[^/]+/[^/]+)"_s);
    const QRegularExpressionMatch match = address.contains(marked) ? marked.match(address) : plain.match(address);
    return match.hasMatch() ? match.capturedEnd() : address.size();
}

Result<Fetched> fetchBase(const RemoteBase &base, Remotes &remotes)
{
    static const QRegularExpression commit(uR"(\A[0-9a-f]{7,64}\z)"_s);
    if (base.isFile)
        return remotes.get({Remote::Kind::File, base.url});
    if (base.ref.size() >= 40 && base.ref.contains(commit))
        return remotes.get({Remote::Kind::GitCommit, base.url, base.ref});
    return refsOf(base.url, remotes).and_then([&](const QMap<QString, QString> &refs) -> Result<Fetched> {
        const QString ref = base.ref.isEmpty() ? u"HEAD"_s : base.ref;
        for (const QString &name : QStringList{ref, u"refs/tags/"_s + ref, u"refs/heads/"_s + ref}) {
            if (refs.contains(name))
                return remotes.get({Remote::Kind::GitCommit, base.url, refs.value(name)});
        }
        if (ref.contains(commit))
            return remotes.get({Remote::Kind::GitCommit, base.url, ref});
        return failure(Error::Kind::NotFound, u"%1 has no branch or tag %2."_s.arg(forDisplay(base.url), ref));
    });
}

} // namespace

RemoteBase RemoteBase::parse(const QString &reference, const Location &location)
{
    static const QRegularExpression fileForm(
        uR"(\Ahttps?://((?!//|\.git/|[?&](ref|version)=).)*(\.(ya?ml|json)(\?.*)?\z|/releases/.*download/))"_s);
    const QString address = withScheme(reference.section(u'?', 0, 0));
    if (reference.contains(fileForm) || address.startsWith(u"https://raw."))
        return {.url = reference, .isFile = true, .location = location};
    const QUrlQuery query(reference.section(u'?', 1));
    const qsizetype end = endOfRepository(address);
    return {.url = address.first(end),
            .ref = query.queryItemValue(query.hasQueryItem(u"ref"_s) ? u"ref"_s : u"version"_s, QUrl::FullyDecoded),
            .path = confinedPath(address.sliced(end)),
            .location = location};
}

QString RemoteBase::mountPoint() const
{
    return u".remote-bases/"_s + QString::fromLatin1((Digest() << url << ref).result().toHex().first(16));
}

Result<SourceTreePtr> fetchRemoteBases(const QList<RemoteBase> &bases, Remotes &remotes)
{
    SourceTree tree;
    std::optional<Error> fault;
    // It goes on past a fault, so that all of them are fetched at once.
    for (const RemoteBase &base : bases) {
        const Result<Fetched> fetched = fetchBase(base, remotes);
        if (!fetched) {
            fault = fault.value_or(errorAt(fetched.error().message, base.location, fetched.error().kind));
        } else if (base.isFile) {
            tree.addFile(base.mountPoint(), fileHolding(fetched->bytes, Remote{Remote::Kind::File, base.url}.text()));
        } else {
            tree.graft(base.mountPoint(), *fetched->tree);
        }
    }
    if (fault)
        return failure(*fault);
    return std::make_shared<const SourceTree>(std::move(tree));
}

} // namespace Pilothouse::Flux
