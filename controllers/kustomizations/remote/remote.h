#pragma once

#include "controllers/kustomizations/source/sourcetree.h"

#include <QSet>

namespace Pilothouse::Flux {

/// One thing to fetch, by the address that the repository gives.
struct Remote
{
    enum class Kind {
        File,
        Archive, ///< A gzipped tar. The reference is its digest, if that is known.
        Tags, ///< Of an OCI repository, one to a line.
        Image, ///< One layer, unpacked. The reference is a tag or a digest.
        GitRefs, ///< As git ls-remote prints them.
        GitCommit, ///< The reference is the commit.
    };

    /// Its address and reference, fit to be shown.
    [[nodiscard]] QString text() const;
    bool operator==(const Remote &) const = default;

    Kind kind = Kind::File;
    QString url;
    QString reference = {};
    QString mediaType = {}; ///< Of the layer; empty for the first.
    bool isInsecure = false; ///< The registry speaks plain HTTP.
};

size_t qHash(const Remote &remote, size_t seed = 0);

struct Fetched
{
    QByteArray bytes = {};
    SourceTreePtr tree = {};
    QString digest = {}; ///< Of the bytes, or of an image's manifest.
};

using Fetches = QHash<Remote, Result<Fetched>>;

/// What has been fetched so far. Asking for anything else notes it as lacking, so that the code which resolves a
/// reference can be a plain function: it is called again once there is more.
struct Remotes
{
    /// For one that is lacking, an error that isAwaited().
    Result<Fetched> get(const Remote &remote);

    Fetches known;
    QSet<Remote> lacking;
};

inline bool isAwaited(const Error &error)
{
    return error.kind == Error::Kind::Cancelled;
}

/// \a error, blamed on \a field of the object at \a origin unless it has a place already.
Error blamed(Error error, const Origin &origin, const QString &field);

} // namespace Pilothouse::Flux
