#pragma once

#include "app/cli/command.h"

#include <QCoreApplication>

namespace Pilothouse {

/// Commands that only print text load no GUI at all, and those that only draw a file need no display.
std::unique_ptr<QCoreApplication> makeApplication(Job::Display display);

} // namespace Pilothouse
