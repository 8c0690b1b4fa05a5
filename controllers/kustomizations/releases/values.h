#pragma once

#include "controllers/kustomizations/releases/assignments.h"
#include "controllers/kustomizations/specs/helmrelease.h"

namespace Pilothouse::Flux {

/// What there is for one entry of valuesFrom.
struct ValuesInput
{
    std::optional<RenderedObject> object = {}; ///< With its real values.
    QString promisedBy = {}; ///< If there is none: what makes it in a cluster, such as "ExternalSecret db".
};

/// The values that helm-controller gives a release, and where each is written.
class Values
{
public:
    /// Whether to replace a secret text by another of its kind.
    using Disguise = std::function<bool(const QString &)>;

    struct Source
    {
        QString name = {}; ///< "spec.values", or "ConfigMap shop/defaults".
        bool isSecret = false;
    };

    /// There is one of \a inputs for each entry of valuesFrom. An error names the line to mend.
    static Result<Values> of(const HelmRelease &release, const QList<ValuesInput> &inputs,
                             const Disguise &disguise = {});

    /// Where the value at \a path is set, or else the nearest around it. No value if none of that is set at all.
    [[nodiscard]] std::optional<Location> locate(ValuePath path) const;
    /// What sets that very value.
    [[nodiscard]] std::optional<Source> sourceOf(const ValuePath &path) const;
    /// Each place that sets that very value, the one that wins first.
    [[nodiscard]] QList<std::pair<Location, Source>> allSetting(const ValuePath &path) const;
    /// Of those that are \a value, the one whose path ends most like \a field of a rendered object.
    [[nodiscard]] std::optional<Location> locateLike(const QString &field, const QJsonValue &value) const;

    QJsonObject merged;
    QStringList integers; ///< Each is "PATH=NUMBER". Helm reads the numbers of a file as floats, where a targetPath
                          ///< gives integers.
    QStringList secretTexts; ///< Never shown or stored.
    QList<Warning> warnings;
    QStringList unknown; ///< The objects that exist, but whose values cannot be known here.

private:
    class Merger;

    struct Layer
    {
        QJsonValue values;
        std::function<Location(const QString &field)> locate;
        Source source;
    };

    QList<Layer> m_layers; ///< The last one wins.
};

/// How to give a render what only a cluster has.
QString howToSupply(const ObjectId &id);

} // namespace Pilothouse::Flux
