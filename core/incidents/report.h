#pragma once

#include "core/incidents/causemap.h"

namespace Pilothouse::Incidents {

struct Occasion
{
    QString context;
    QDateTime time;
    QString picture; ///< The name of a file beside the report.
};

/// It holds names and messages, and never a log or a value.
QString markdownOf(const Incident &incident, const Graph &graph, const Occasion &occasion);

} // namespace Pilothouse::Incidents
