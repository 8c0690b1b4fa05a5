#pragma once

#include "app/cli/command.h"

#include <QJsonArray>

namespace Pilothouse {

class Session;

/// Rows that are yet to be printed, in both forms.
struct Listing
{
    QList<QStringList> table; ///< The first is the heading.
    QJsonArray json = {};
    Exit exit = Exit::Success;
};

using ListingWork = std::function<Task<Result<Listing>>(Session &, Invocation, StopToken)>;

/// Prints the listing of the one context, or those of several as one, in which each row has its context.
Job listingJob(ListingWork work, OutputFormat output, const Invocation &invocation);

} // namespace Pilothouse
