#pragma once

#include "controllers/kustomizations/blame/origin.h"
#include "controllers/kustomizations/blame/subject.h"
#include "controllers/kustomizations/blame/token.h"

namespace Pilothouse::Flux {

/// The field at \a path of \a object as text; for a Secret's data, also decoded.
QStringList textsOfField(const QJsonObject &object, const FieldPath &path);

/// The tokens in all that has gone into \a subject, the likeliest source of the field first. The order decides only how
/// soon it is found. \a mentions are the lines that name the field.
QList<Token> candidatesFor(const BlameSubject &subject, const FieldPath &path, const QList<FieldOrigin> &mentions);

/// How many words of \a keys are in \a path too.
qsizetype likenessOf(const QStringList &keys, const FieldPath &path);

} // namespace Pilothouse::Flux
