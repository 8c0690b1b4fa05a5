#pragma once

#include "controllers/kustomizations/survey/survey.h"

namespace Pilothouse::Flux {

/// A rendered object, with its real values, and all that has gone into it.
struct BlameSubject
{
    /// \a wanted need not have a group, nor the hash of a generated name.
    static Result<BlameSubject> find(const Survey &survey, const ObjectId &wanted, const Catalog &catalog,
                                     const Profile &profile);

    /// Of the Kustomization that emits it, or emits its maker. Empty if that is not known.
    [[nodiscard]] Inputs ownInputs() const { return inputs.value(kustomization); }
    [[nodiscard]] ChartPtr chart() const;
    /// All that the needed Kustomizations read.
    [[nodiscard]] QList<SourceFilePtr> writtenFiles() const;

    RenderedObject object;
    ObjectId producer = {};
    qsizetype position = 0; ///< Among the objects of its producer.
    QSet<ObjectId> siblings = {}; ///< The ids of all those.
    ObjectId kustomization = {};
    QList<Survey::Maker> makers = {}; ///< Its own first, and then what has made that.
    QList<Survey::Entry> needed = {}; ///< The Kustomizations without which it would not be rendered.
    QHash<ObjectId, Inputs> inputs = {};
    QSet<ObjectId> unneeded = {}; ///< The other Kustomizations and releases.
};

/// Before any of its values was masked.
QJsonObject realJsonOf(const RenderedObject &object);

} // namespace Pilothouse::Flux
