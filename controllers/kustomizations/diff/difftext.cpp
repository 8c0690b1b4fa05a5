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

constexpr qsizetype mostObjectsInLine = 8;
constexpr qsizetype mostMakerNotes = 20;
constexpr qsizetype maxMarkdownSummaryLength = 20'000;

QString nameWithKind(const ObjectId &id)
{
    return oneLine(id.type.kind + u' ' + id.path());
}

QString markdownOf(const QList<ImpactLine> &lines)
{
    QString text;
    qsizetype leftOut = 0;
    for (const ImpactLine &line : lines) {
        if (!line.heading.isEmpty())
            text += u"\n**%1**\n\n"_s.arg(line.heading);
        if (text.size() > maxMarkdownSummaryLength && line.heading.isEmpty())
            ++leftOut;
        else
            text += u"- %1%2\n"_s.arg(objectsIn(line, code),
                                      line.change.isEmpty() ? QString() : u": "_s + code(line.change));
    }
    return leftOut > 0 ? text + u"\n%1 of this summary did not fit.\n"_s.arg(counted(leftOut, u"line"_s)) : text;
}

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
    const QString from = object.maker ? u", from "_s + code(nameWithKind(*object.maker)) : QString();
    const QString heading = u"\n**%1** %2%3\n\n"_s.arg(changeName(object.change), code(nameWithKind(object.id)), from);
    if (object.change == Change::Changed)
        return heading + block;
    return heading
           + u"<details><summary>%1</summary>\n\n%2\n</details>\n"_s.arg(counted(lines.size(), u"line"_s), block);
}

} // namespace

QString headingOf(const ObjectDiff &object)
{
    const QString from = object.maker ? u", from "_s + nameWithKind(*object.maker) : QString();
    return u"%1 (%2)%3"_s.arg(nameWithKind(object.id), changeName(object.change), from);
}

QString noteOn(const Node &maker)
{
    const QString state = maker.state == State::Ready ? QString() : u" is "_s + stateName(maker.state);
    return oneLine(nameWithKind(maker.id) + state
                   + (maker.state == State::Suspended ? u"."_s : u": "_s + maker.message));
}

QString objectsIn(const ImpactLine &line, const std::function<QString(const QString &)> &quote)
{
    QStringList names;
    for (const ObjectId &id : line.objects)
        names.append(quote(nameWithKind(id)));
    return listed(names, line.change.isEmpty() ? 10 * mostObjectsInLine : mostObjectsInLine);
}

QString diffAsText(const RenderDiff &diff, const QString &base)
{
    QStringList lines{diff.summary(oneLine(base))};
    for (const ImpactLine &line : summarised(diff.impacts())) {
        if (!line.heading.isEmpty())
            lines << QString() << line.heading + u':';
        lines << u"  "_s + objectsIn(line) + (line.change.isEmpty() ? QString() : u": "_s + oneLine(line.change));
    }
    for (const KustomizationDiff &kustomization : diff.kustomizations) {
        const ObjectId &id = kustomization.id;
        lines << QString() << oneLine(u"=== %1 %2 (%3)"_s.arg(id.type.kind, id.path(), kustomization.verdict()));
        if (!kustomization.note.isEmpty())
            lines << oneLine(kustomization.note);
        for (const Node &maker : kustomization.makerNotes)
            lines << noteOn(maker);
        for (const ObjectDiff &object : kustomization.objects)
            lines << QString() << headingOf(object) << textOf(object);
    }
    return lines.join(u'\n');
}

QString diffAsMarkdown(const RenderDiff &diff, const QString &base)
{
    QString text =
        u"## Rendered changes\n\n%1\n"_s.arg(diff.summary(code(base))) + markdownOf(summarised(diff.impacts()));
    qsizetype leftOut = 0;
    for (const KustomizationDiff &kustomization : diff.kustomizations) {
        QString heading = u"\n### %1 %2\n"_s.arg(code(kustomization.id.path()), kustomization.verdict());
        if (!kustomization.note.isEmpty())
            heading += u"\n> %1\n"_s.arg(code(kustomization.note));
        for (const Node &maker : kustomization.makerNotes.mid(0, mostMakerNotes))
            heading += u"\n> %1\n"_s.arg(code(oneLine(noteOn(maker), 500)));
        if (const qsizetype more = kustomization.makerNotes.size() - mostMakerNotes; more > 0)
            heading += u"\n> And %1 more.\n"_s.arg(more);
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
