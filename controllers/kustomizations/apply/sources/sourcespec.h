#pragma once

#include "controllers/kustomizations/source/sourcetree.h"

namespace Pilothouse::Flux {

/// One entry of a GitRepository's spec.include.
struct Include
{
    QString name; ///< Of a GitRepository in the same namespace.
    QString from;
    QString to;

    bool operator==(const Include &) const = default;
};

/// What a GitRepository is held to, where it follows no branch.
struct Pin
{
    enum class Kind { Commit, Ref, Range };

    /// "the tag v1.2.0".
    [[nodiscard]] QString text() const;

    Kind kind = Kind::Ref;
    QString value; ///< A ref is in full: "refs/tags/v1.2.0".
    QString label = {}; ///< What stands before the "@" of its revision.

    bool operator==(const Pin &) const = default;
};

/// The spec of a GitRepository, OCIRepository or Bucket, as far as it decides which files its artifact holds.
struct SourceSpec
{
    explicit SourceSpec(const QJsonObject &source = {});

    /// What source-controller makes of \a files, which are all of a commit's. \a included has the artifact of each
    /// include. It blocks, so call it on a worker.
    [[nodiscard]] Result<SourceTree> artifactOf(SourceTree files, const QStringList &submodules,
                                                const QList<SourceTreePtr> &included) const;

    QString repository; ///< As repositoryIdentity() gives it.
    QString branch; ///< Empty if it has a pin, or is no GitRepository.
    std::optional<Pin> pin;
    bool verifiesSignatures = false;
    bool recursesSubmodules = false;
    bool isBucket = false;
    QStringList prefixes; ///< From sparseCheckout, or a Bucket's prefix. With none, every path is wanted.
    QList<Include> includes;
    QString ignore;

    bool operator==(const SourceSpec &) const = default;
};

/// Whether \a repository is one of \a remotes, even at a host that gives it one path over SSH and another over HTTPS.
bool isAmong(const QString &repository, const QStringList &remotes);

} // namespace Pilothouse::Flux
