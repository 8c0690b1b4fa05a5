#pragma once

#include "controllers/kustomizations/objects/applyspec.h"
#include "controllers/kustomizations/objects/fluxobject.h"
#include "controllers/kustomizations/source/manifest.h"

#include <QJsonArray>
#include <QSet>

namespace Pilothouse::Flux {

inline const QString fluxNamespace = u"flux-system"_s;
inline const QString keyPrefix = u"kustomize.toolkit.fluxcd.io/"_s;

using TextMap = QMap<QString, QString>;
TextMap textMapOf(const QJsonValue &map);
/// \a field is "labels" or "annotations".
void addToMetadata(QJsonObject &object, const QString &field, const TextMap &entries);
/// Adds what the commonMetadata of \a spec has.
void addCommonMetadata(QJsonObject &object, const QJsonValue &spec);

/// A whole Flux Kustomization, from a file or from the cluster. A store keeps only the FluxObject part.
struct Kustomization : FluxObject
{
    /// One without a namespace is taken to be in flux-system.
    explicit Kustomization(const Manifest &manifest);

    /// False for a template, and for a patch that only looks like a Kustomization.
    static bool isOne(const Manifest &manifest);

    Origin origin;
    QJsonObject json; ///< For readyExpr, which may look at any of it.
    QByteArray fingerprint; ///< Of its identity and spec. Labels and the place where it is written do not count.

    QString path;
    QString folder; ///< The path, as it stands in the source's tree.
    bool waitsForChildren = false; ///< It is not Ready until what it applies is.
    QString remoteCluster; ///< The name of its kubeConfig, if it has one.

    QString targetNamespace;
    QString namePrefix;
    QString nameSuffix;
    QJsonArray patches;
    QJsonArray images;
    QStringList components;
    bool ignoresMissingComponents = false;
    QStringList buildMetadata;
    TextMap commonLabels;
    TextMap commonAnnotations;

    bool hasPostBuild = false;
    bool decrypts = false;
    bool alwaysSubstitutes = false;
    TextMap substitute;

    ApplySpec apply;

    QList<Error> slips; ///< Why the API server would refuse it.

    bool isImplied = false; ///< It is in no file, and stands for whatever builds the entry.
    QSet<QString> builtByOthers; ///< What an implied one leaves out of a folder that has no build file.
};

using KustomizationPtr = std::shared_ptr<const Kustomization>;

} // namespace Pilothouse::Flux
