#include "core/base/markdown.h"

#include "core/base/result.h"
#include "core/base/text.h"

#include <QRegularExpression>

namespace Pilothouse::Markdown {

QString fenceFor(const QString &text, qsizetype shortest)
{
    static const QRegularExpression run(u"`+"_s);
    for (const QRegularExpressionMatch &match : run.globalMatch(text))
        shortest = std::max(shortest, match.capturedLength() + 1);
    return {shortest, u'`'};
}

QString code(const QString &text)
{
    const QString line = oneLine(text, 500);
    const QString fence = fenceFor(line, 1);
    return fence.size() == 1 ? fence + line + fence : u"%1 %2 %1"_s.arg(fence, line);
}

} // namespace Pilothouse::Markdown
