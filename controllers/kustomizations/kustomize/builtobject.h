#pragma once

#include "controllers/kustomizations/kustomize/inputs.h"
#include "core/objects/fields.h"

namespace Pilothouse::Flux {

/// One object as kustomize printed it. Variables are substituted in that very text, and not in the parsed object.
struct BuiltObject
{
    /// Splits kustomize's output, and traces each object back to the file that it came from.
    static Result<QList<BuiltObject>> allIn(const QByteArray &built, const Inputs &inputs);

    /// For the cache. Reading this is several times as fast as reading the YAML again.
    static QByteArray toBytes(const QList<BuiltObject> &objects);
    static QList<BuiltObject> fromBytes(const QByteArray &bytes, const Inputs &inputs);

    QString text;
    Manifest manifest;
    QList<FieldPath> decryptedFields = {};
};

} // namespace Pilothouse::Flux
