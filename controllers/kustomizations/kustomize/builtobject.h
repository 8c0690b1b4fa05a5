#pragma once

#include "controllers/kustomizations/kustomize/inputs.h"
#include "core/objects/fields.h"

namespace Pilothouse::Flux {

/// One object as kustomize printed it. Variables are substituted in that very text, and not in the parsed object.
struct BuiltObject
{
    /// Splits kustomize's output, and traces each object back to the file that it came from.
    static Result<QList<BuiltObject>> allIn(const QByteArray &built, const Inputs &inputs);

    QString text;
    Manifest manifest;
    QList<FieldPath> decryptedFields = {};
};

} // namespace Pilothouse::Flux
