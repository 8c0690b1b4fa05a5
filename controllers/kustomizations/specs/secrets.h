#pragma once

#include "controllers/kustomizations/specs/kustomization.h"
#include "core/objects/fields.h"

namespace Pilothouse::Flux {

/// An object as a render publishes it.
struct RenderedObject : Manifest
{
    /// With the namespace of its id written into it, since a chart leaves that to Helm.
    [[nodiscard]] RenderedObject inItsNamespace() const;

    /// Before any value was replaced, so that a diff can tell that one has changed. Never shown or stored.
    QJsonObject unmasked = {};
    /// It has a placeholder, of its own or from a variable, and so must never be applied.
    bool hasPlaceholder = false;
    /// Kustomize hashed its ciphertext into the name, where Flux hashes the plaintext.
    bool hasWrongName = false;
    QMultiHash<QString, FieldPath> variableFields = {}; ///< Where each variable was substituted.
    QList<FieldPath> secretFields = {}; ///< Decrypted, or made by a chart of a secret value.
    bool isFromCrdFolder = false; ///< Of a chart. Helm never deletes one.
    /// Of a HelmRelease whose values hold placeholders of variables that are known. Never shown or stored.
    QJsonObject realValues = {};
};

/// Replaces what SOPS has encrypted, and unless \a showsSecrets all of a Secret's values, by "..PLACEHOLDER_key..".
RenderedObject wiped(const Manifest &manifest, bool showsSecrets);

bool isPlaceholder(const QString &value);
QString placeholderFor(const QString &key);

/// The data of a ConfigMap, or the decoded data of a Secret.
TextMap valuesOf(const Manifest &manifest);

/// The values of a Secret that SOPS has not encrypted, as written and decoded.
QStringList plainSecretsOf(const Manifest &manifest);
/// Likewise, those that a patch puts into one.
QStringList plainSecretsOfPatch(const QString &patch, const QJsonObject &target);
bool isEncrypted(const QString &value);
/// Whether SOPS has encrypted the object, or any of a Secret's values.
bool holdsCiphertext(const Manifest &manifest);

} // namespace Pilothouse::Flux
