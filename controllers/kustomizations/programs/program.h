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
    /// has Landlock (Linux 5.13). Nor can it make a socket.
    QString confinedTo = {};
    QByteArray input = {};
    qint64 maxFileSize = 0; ///< Of any that it writes; 0 for no limit.
    qint64 maxOutputMebibytes = 256;
    qint64 maxMemoryMebibytes = 4096;
};

/// Runs a program to its end, and gives its standard output. It blocks, so call it on a worker.
/// If the program fails, the error is Failed and its message is the standard error, unread. The program does not
/// outlive this process.
Result<QByteArray> runProgram(const ProgramRun &run, const StopToken &stop = {});

/// The one that is shipped beside this program, or else the one on PATH. Empty if there is none.
QString findProgram(const QString &name);
/// Changes when the program is replaced.
QString identityOfProgram(const QString &path);

/// For kustomize and helm: they are too short for frequent garbage collection to pay, and each has a core to itself.
QProcessEnvironment environmentForGo();

} // namespace Pilothouse::Flux
