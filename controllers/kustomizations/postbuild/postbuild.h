#pragma once

#include "controllers/kustomizations/kustomize/inputs.h"
#include "controllers/kustomizations/postbuild/output.h"
#include "controllers/kustomizations/specs/options.h"

namespace Pilothouse::Flux {

/// One object as kustomize printed it. Variables are substituted in that very text, and not in the parsed object.
struct BuiltObject
{
    /// Splits kustomize's output, and traces each object back to the file that it came from.
    static Result<QList<BuiltObject>> allIn(const QByteArray &built, const Inputs &inputs);

    QString text;
    Manifest manifest;
};

/// All that Flux does after the build: variables, owner labels and commonMetadata; and wiping in place of decryption.
Output postBuild(const QList<BuiltObject> &built, const Kustomization &kustomization,
                 const QList<Manifest> &variableSources, const Inputs &inputs, const BuildOptions &options);

} // namespace Pilothouse::Flux
