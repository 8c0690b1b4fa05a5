#include "controllers/kustomizations/remote/remote.h"

#include "core/secrets/masking.h"

namespace Pilothouse::Flux {

QString Remote::text() const
{
    // A query may hold a token.
    const QString address = forDisplay(url.section(u'?', 0, 0));
    if (kind == Kind::GitCommit)
        return u"%1 at %2"_s.arg(address, reference.left(12));
    if (kind == Kind::Image)
        return address + (reference.contains(u':') ? u'@' : u':') + reference;
    return address;
}

size_t qHash(const Remote &remote, size_t seed)
{
    return qHashMulti(seed, remote.url, remote.reference);
}

Result<Fetched> Remotes::get(const Remote &remote)
{
    if (const auto found = known.constFind(remote); found != known.cend())
        return *found;
    lacking.insert(remote);
    return failure(Error::Kind::Cancelled, u"Fetching %1…"_s.arg(remote.text()));
}

Error blamed(Error error, const Origin &origin, const QString &field)
{
    if (!isAwaited(error) && error.location.file.isEmpty())
        error.location = origin.exactly(field);
    return error;
}

} // namespace Pilothouse::Flux
