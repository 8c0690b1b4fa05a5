#pragma once

#include "core/base/clock.h"
#include "core/base/result.h"

#include <QProcessEnvironment>

namespace Pilothouse {

/// What an interactive login shell would give a program. It blocks, for \a timeout at most.
Result<QProcessEnvironment> environmentOfShell(const QString &shell, Duration timeout = 5s);

/// \a own, with the shell's PATH in front, and with its KUBECONFIG, cloud and proxy variables where \a own has none.
QProcessEnvironment completed(QProcessEnvironment own, const QProcessEnvironment &shell);

/// For a window that a launcher has started, which has had no startup file of the user's. Call it before there is a
/// second thread.
Result<> adoptLoginShell();

/// Puts \a folders, with colons between them, in front of PATH. Likewise before there is a second thread.
void prependToPath(const QString &folders);

} // namespace Pilothouse
