#pragma once

#include <QString>

/// Others' text goes into Markdown only as code, where it can be neither markup nor a mention.
namespace Pilothouse::Markdown {

/// More backticks than \a text has in a row, so that it cannot end its own code span.
QString fenceFor(const QString &text, qsizetype shortest);
/// \a text on one line, as a code span.
QString code(const QString &text);

} // namespace Pilothouse::Markdown
