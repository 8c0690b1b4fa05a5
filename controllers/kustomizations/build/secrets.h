#pragma once

#include "controllers/kustomizations/build/kustomization.h"
#include "core/runtime/fields.h"

namespace Pilothouse::Flux {

/// An object as a render publishes it.
struct RenderedObject : Manifest
{
    /// The digest of each value that was replaced, so that a diff can tell that one has changed. Never shown or stored.
    QMap<FieldPath, QByteArray> hidden = {};
    /// It has a placeholder, of its own or from a variable, and so must never be applied.
    bool hasPlaceholder = false;
};

/// Replaces what SOPS has encrypted, and unless \a showsSecrets all of a Secret's values, by "..PLACEHOLDER_key..".
RenderedObject wiped(const Manifest &manifest, bool showsSecrets);

bool isPlaceholder(const QString &value);

/// The data of a ConfigMap, or the decoded data of a Secret.
TextMap valuesOf(const Manifest &manifest);

/// The values that SOPS has not encrypted, as written and decoded: of a Secret, or of one in a Kustomization's patches.
QStringList plainSecretsOf(const Manifest &manifest);
bool isEncrypted(const QString &value);

} // namespace Pilothouse::Flux
