#include "controllers/kustomizations/diff/difftext.h"

#include "core/base/markdown.h"
#include "core/base/text.h"

namespace Pilothouse::Flux {
namespace {

using Markdown::code;
using Markdown::fenceFor;

/// GitHub takes comments of up to 65,536 characters.
constexpr qsizetype maxMarkdownLength = 60'000;
constexpr qsizetype maxMarkdownLinesPerObject = 200;

QStringList textOf(const ObjectDiff &object)
{
    QStringList lines;
    for (const DiffLine &line : object.lines())
        lines.append(printable(line.signedText()).replace(u'\n', u' '));
    return lines;
}

QString markdownOf(const ObjectDiff &object)
{
    QStringList lines = textOf(object);
    if (const qsizetype surplus = lines.size() - maxMarkdownLinesPerObject; surplus > 0)
        lines = lines.first(maxMarkdownLinesPerObject) << u"  … and %1 more"_s.arg(counted(surplus, u"line"_s));
    const QString body = lines.join(u'\n');
    const QString block = u"%1diff\n%2\n%1\n"_s.arg(fenceFor(body, 3), body);
    const QString heading =
        u"\n**%1** %2\n\n"_s.arg(changeName(object.change), code(object.id.type.kind + u' ' + object.id.path()));
    if (object.change == Change::Changed)
        return heading + block;
    return heading
           + u"<details><summary>%1</summary>\n\n%2\n</details>\n"_s.arg(counted(lines.size(), u"line"_s), block);
}

} // namespace

QString headingOf(const ObjectDiff &object)
{
    return oneLine(u"%1 %2 (%3)"_s.arg(object.id.type.kind, object.id.path(), changeName(object.change)));
}

QString diffAsText(const RenderDiff &diff, const QString &base)
{
    QStringList lines;
    for (const KustomizationDiff &kustomization : diff.kustomizations) {
        const ObjectId &id = kustomization.id;
        lines << oneLine(u"=== %1 %2 (%3)"_s.arg(id.type.kind, id.path(), kustomization.verdict()));
        if (!kustomization.note.isEmpty())
            lines << oneLine(kustomization.note);
        for (const ObjectDiff &object : kustomization.objects)
            lines << QString() << headingOf(object) << textOf(object);
        lines << QString();
    }
    return (lines << diff.summary(oneLine(base))).join(u'\n');
}

QString diffAsMarkdown(const RenderDiff &diff, const QString &base)
{
    QString text = u"## Rendered changes\n\n%1\n"_s.arg(diff.summary(code(base)));
    qsizetype leftOut = 0;
    for (const KustomizationDiff &kustomization : diff.kustomizations) {
        QString heading = u"\n### %1 %2\n"_s.arg(code(kustomization.id.path()), kustomization.verdict());
        if (!kustomization.note.isEmpty())
            heading += u"\n> %1\n"_s.arg(code(kustomization.note));
        if (text.size() + heading.size() > maxMarkdownLength) {
            leftOut += 1 + kustomization.objects.size();
            continue;
        }
        text += heading;
        for (const ObjectDiff &object : kustomization.objects) {
            if (const QString section = markdownOf(object); text.size() + section.size() <= maxMarkdownLength)
                text += section;
            else
                ++leftOut;
        }
    }
    if (leftOut > 0)
        text += u"\n**%1 did not fit in a comment.** `pilothouse diff` prints everything.\n"_s.arg(
            counted(leftOut, u"section"_s));
    return text;
}

} // namespace Pilothouse::Flux
