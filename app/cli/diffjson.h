#pragma once

#include "controllers/kustomizations/diff/renderdiff.h"

#include <QJsonDocument>

namespace Pilothouse {

QJsonArray objectsJson(const QList<Flux::ObjectDiff> &objects);
QJsonDocument diffJson(const Flux::RenderDiff &diff);

} // namespace Pilothouse
