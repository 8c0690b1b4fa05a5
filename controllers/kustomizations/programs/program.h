#pragma once

#include "core/base/async.h"
#include "core/base/result.h"

#include <QProcessEnvironment>

namespace Pilothouse::Flux {

struct ProgramRun
{
    QString program;
    QStringList arguments;
    QString folder;
    QProcessEnvironment environment;
    Duration timeout = 60s;
    /// If set, the kernel keeps the program from opening files outside this folder, its own and the system's, where it
    /// has Landlock (Linux 5.13).
    QString confinedTo = {};
};

/// Runs a program to its end, and gives its standard output. It blocks, so call it on a worker.
/// If the program fails, the error is Failed and its message is the standard error, unread. The program is held to
/// 256 MiB of output and 4 GiB of memory, and does not outlive this process.
Result<QByteArray> runProgram(const ProgramRun &run, const StopToken &stop = {});

} // namespace Pilothouse::Flux
