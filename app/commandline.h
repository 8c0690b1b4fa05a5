#pragma once

#include "app/cli/command.h"

namespace Pilothouse {

/// The command line, checked.
struct CommandLine
{
    /// \a words starts with the program's name.
    static Result<CommandLine> parse(const QStringList &words);

    Invocation invocation = {};
    Job job = {};
    QString answer = {}; ///< To --help or --version, which need no job.
};

} // namespace Pilothouse
