#pragma once

#include "core/base/result.h"

namespace Pilothouse {

/// The program and arguments that open \a file, an absolute path, at \a line. \a editor is a command as in VISUAL; it
/// may place {file} and {line} itself. No shell is involved.
QStringList editorCommand(const QString &editor, const QString &file, int line);

/// Uses \a editor, else VISUAL, else EDITOR, else the desktop's choice.
Result<> openInEditor(const QString &editor, const QString &file, int line);

} // namespace Pilothouse
