#pragma once

#include "controllers/kustomizations/survey/survey.h"

namespace Pilothouse::Flux {

/// The part of a survey that decides HelmReleases and ResourceSets. Neither waits for its dependsOn, which changes
/// nothing of what it makes.
class Makers
{
public:
    /// What a maker still holds out for. Those that lack less give up sooner, since they may make what others lack.
    enum class WaitFor {
        Everything,
        AnyProvider, ///< No longer for further API versions, nor for further input providers.
        NamedObjects,
        RequiredObjects, ///< No longer for optional values, nor for those that only a cluster will have.
        Nothing,
    };

    Makers(World &world, const Extent &extent, const Outputs &outputs, Survey &survey);

    /// Call it for each object that \a producer emits.
    void note(const RenderedObject &object, const Row &producer);
    /// Decides those that need wait no longer, and gives their ids.
    QList<ObjectId> advance(WaitFor waitFor);

private:
    using Maker = Survey::Maker;

    void promise(const ObjectId &object, const ObjectId &maker, const Row &producer);
    void findChart(Maker &maker, WaitFor waitFor);
    void startRelease(Maker &maker, WaitFor waitFor);
    void startSet(Maker &maker, WaitFor waitFor);
    [[nodiscard]] ValuesInput lastResortFor(const ObjectId &id) const;
    /// False if there is no \a output yet.
    bool take(Maker &maker, const OutputPtr &output);
    void fail(Maker &maker, const Error &cause);
    void close(Maker &maker, State state, const QString &message = {});
    Survey::Entry &ownerOf(const Maker &maker);

    World &m_world;
    const Extent &m_extent;
    const Outputs &m_outputs;
    Survey &m_survey;
    QList<ObjectId> m_open;
    QList<ObjectId> m_decided;

    bool m_isGuessing = false; ///< A chart that is under way may yet make what seems to be missing.
};

/// The ConfigMap or Secret from which the Flux Operator takes the data of \a object.
std::optional<ObjectId> originalOf(const Manifest &object);

} // namespace Pilothouse::Flux
