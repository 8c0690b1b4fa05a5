#pragma once

#include "controllers/kustomizations/diff/renderdiff.h"
#include "ui/widgets/documentview.h"

namespace Pilothouse {

// What the checkout page says. Each file and line is a link that holds a Location,
// and each field of an object one that holds a FieldAddress.

QList<Paragraph> describeObject(const Flux::RenderedObject &object);
QString describeInstallation(const Flux::InstalledRelease &installation);
QList<Paragraph> describeVariables(const Flux::Row &row);
/// Its fault in full, if it has one, and then its warnings.
QList<Paragraph> describeProblems(const Flux::Row &row);
QList<Paragraph> describeFields(const QList<Flux::FieldDiff> &fields);
QList<Paragraph> describeImpacts(const QList<Flux::Impact> &impacts);
QList<Paragraph> describeChanges(const Flux::KustomizationDiff &diff);
QList<Paragraph> describeChanges(const Flux::RenderDiff &diff);

} // namespace Pilothouse
