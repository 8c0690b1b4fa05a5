#pragma once

#include "controllers/kustomizations/source/manifest.h"

namespace Pilothouse::Flux {

/// Flux applies these one after another, and waits for the first two.
enum class ApplyStage { Definitions, Classes, Early, Rest };

ApplyStage stageOf(const GroupKind &type, const QList<GroupKind> &earlyKinds);
/// Flux's order within a stage. It prunes in the reverse.
bool isAppliedBefore(const ObjectId &left, const ObjectId &right);

/// The object with what Flux changes in it by hand. normalize() does the rest.
QJsonObject prepared(const Manifest &manifest);
QString versionOf(const QJsonObject &object);
GroupKind typeDefinedBy(const QJsonObject &definition);
bool servesAnyVersion(const QJsonObject &definition);

} // namespace Pilothouse::Flux
