#pragma once

#include "controllers/kustomizations/regression/regression.h"
#include "core/timeline/recorder.h"
#include "ui/widgets/documentview.h"

namespace Pilothouse {

/// Each object is a link that holds its id. If it \a isNarrow, the object has a line of its own.
QList<Paragraph> describeTimeline(const Timeline::Recorder::Excerpt &excerpt, bool isNarrow);
QList<Paragraph> describeRegression(const Result<Flux::Regression> &regression);

} // namespace Pilothouse
