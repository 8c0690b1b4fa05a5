#pragma once

#include "controllers/kustomizations/render/catalog.h"

namespace Pilothouse::Flux {

/// Which Kustomizations a changed-only render takes. They are known by where they are written, since a parent may
/// rename its child.
class Selection
{
public:
    /// It blocks, so call it on a worker.
    static Result<Selection> since(const QString &ref, const Checkout &checkout, const Catalog &catalog);

    /// Whether a change touches it. Then all its children are rendered too.
    [[nodiscard]] bool isPrimary(const Kustomization &kustomization) const;
    /// Whether it is rendered only because one that is primary needs its output.
    [[nodiscard]] bool isSupporting(const Kustomization &kustomization) const;

private:
    [[nodiscard]] QStringList claimsOf(const Kustomization &kustomization) const;
    [[nodiscard]] bool isTouched(const Prediction &prediction, const Prediction &before, const Catalog &catalog) const;
    void findOwners(const Catalog &catalog);
    void pullIn(const Prediction &prediction, const Catalog &catalog);

    QString m_root;
    QSet<QString> m_changedFiles;
    QHash<QString, QString> m_longestClaims; ///< On each changed file that has one.
    QSet<QString> m_primary;
    QSet<QString> m_supporting;
    bool m_needsUnknown = false;
};

} // namespace Pilothouse::Flux
