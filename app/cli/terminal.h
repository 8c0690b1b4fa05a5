#pragma once

#include "core/base/result.h"

#include <QJsonDocument>

namespace Pilothouse {

/// How a command that did its job ends. One that could not do it returns an Error, which is status 2.
enum class Exit { Success = 0, Trouble = 1 };

/// Prints the error, if there is one.
int exitStatusFor(const Result<Exit> &result);

/// A line to standard output, with control characters made harmless.
void print(const QString &text);
/// Likewise to standard error, which carries all that is not the command's result.
void tell(const QString &text);
/// Likewise. Once a command works on several contexts, it names the one that is meant.
void tellAbout(const QString &context, const QString &text);
void startNamingContexts();
/// Replaces the last such line, and is dropped unless standard error is a terminal.
void showPassing(const QString &text);
void printJson(const QJsonDocument &document);
void printBytes(const QByteArray &bytes);
/// Aligned columns; the first row is the heading.
void printTable(const QList<QStringList> &rows);

bool hasTerminal();
/// Asks on the terminal. No, if there is none.
bool confirm(const QString &question);

} // namespace Pilothouse
