#include "controllers/kustomizations/kustomize/errortext.h"

#include "core/base/result.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

const QString gap = u"…"_s;

/// Just past the bracket that closes the one at \a start. Brackets in quotes do not count.
qsizetype endOfBrackets(const QString &text, qsizetype start)
{
    int depth = 0;
    bool isQuoted = false;
    for (qsizetype at = start; at < text.size(); ++at) {
        const QChar character = text[at];
        if (character == u'\\')
            ++at;
        else if (character == u'"')
            isQuoted = !isQuoted;
        else if (!isQuoted && (character == u'{' || character == u'['))
            ++depth;
        else if (!isQuoted && (character == u'}' || character == u']') && --depth == 0)
            return at + 1;
    }
    return text.size();
}

/// Go's own syntax for a map, JSON, a patch, a list of literals, or a line as bytes.
QString withoutBracketed(const QString &text)
{
    static const QRegularExpression opening(
        uR"(map\[(?:string|interface \{\})\]interface \{\}(?=\{)|map(?=\[(?!string\]|interface ))|)"_s
        + uR"((?=\{\\*"|\[(?:patch|path): |\[\d+[ \]])(?<!\w)|(?<=literal sources )(?=\[))"_s);
    QString kept;
    qsizetype copied = 0;
    for (auto match = opening.match(text); match.hasMatch(); match = opening.match(text, copied)) {
        kept += text.sliced(copied, match.capturedStart() - copied) + gap;
        copied = endOfBrackets(text, match.capturedEnd());
    }
    return kept + text.sliced(copied);
}

} // namespace

QString withoutQuotedInput(const QString &standardError)
{
    static const QRegularExpression wrapping(
        uR"(accumulation err='[^\n]*?(must resolve to a file|is a directory)': |accumulation err='|': must build at directory: .*|)"_s
        + uR"(accumulating (resources|components)( from '[^']*')?: |map\[string\]interface \{\}\(nil\): |)"_s
        + uR"(recursed (accumulation of path|merging from path) '[^']*': |accumulateDirectory: |)"_s
        + uR"(merging from generator &\{[^}]*\}: | with config: `[\s\S]*\n`)"_s);
    // Each of these stands last in its message.
    static const QRegularExpression quotation(
        uR"((invalid utf8 bytes|node contents|for value|at the same time|(?=\n\s*apiVersion:))[\s\S]*)"_s);
    static const QRegularExpression literal(uR"((?<=invalid literal source )[\s\S]*(?=, expected key=value))"_s);
    static const QRegularExpression resourceId(uR"re(resid\.ResId\{.*?Kind:"(\w*)".*?Name:"([^"]*)".*?\})re"_s);

    QString text = standardError.section(u"Error: "_s, standardError.contains(u"Error: ") ? 1 : 0);
    text.remove(wrapping).replace(resourceId, uR"(\1 \2)"_s).replace(literal, gap);
    return withoutBracketed(text).replace(quotation, uR"(\1 )"_s + gap);
}

} // namespace Pilothouse::Flux
