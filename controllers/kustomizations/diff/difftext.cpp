#include "controllers/kustomizations/diff/difftext.h"

#include "core/base/markdown.h"
#include "core/base/text.h"

namespace Pilothouse::Flux {
namespace {

using Markdown::code;
using Markdown::fenceFor;

/// GitHub takes comments of up to 65,536 characters.
constexpr qsizetype maxMarkdownBytes = 60'000;
constexpr qsizetype maxMarkdownLinesPerObject = 200;

constexpr qsizetype mostObjectsInLine = 8;

constexpr qsizetype maxMarkdownSummaryLength = 20'000;

constexpr qsizetype mostMarkdownNotices = 20;
constexpr qsizetype longestMarkdownNotice = 500;

QString markdownOfNotices(const QString &heading, const QStringList &items)
{
    if (items.isEmpty())
        return {};
    QString text = u"\n**%1**\n\n"_s.arg(heading);
    for (const QString &item : items.mid(0, mostMarkdownNotices))
        text += u"- %1\n"_s.arg(item);
    const qsizetype more = items.size() - mostMarkdownNotices;
    return more > 0 ? text + u"- And %1 more.\n"_s.arg(more) : text;
}

QString markdownOfTrouble(const RenderDiff &diff)
{
    QStringList failures;
    for (const Failure &failure : diff.failures) {
        const QString cause = code(oneLine(failure.location.before(failure.reason), longestMarkdownNotice));
        failures << u"%1: %2 %3"_s.arg(code(nameWithKind(failure.id)), cause, heldUpBy(failure, code)).trimmed();
    }
    QStringList warnings;
    for (const Warning &warning : diff.warnings())
        warnings << code(oneLine(warning.text(), longestMarkdownNotice));
    return markdownOfNotices(u"First causes"_s, failures) + markdownOfNotices(u"New warnings"_s, warnings);
}

QString markdownOfLeftOut(const QList<ObjectId> &ids)
{
    constexpr qsizetype mostNamed = 15;
    constexpr qsizetype longestName = 120;
    QStringList names;
    for (const ObjectId &id : ids)
        names.append(code(oneLine(nameWithKind(id), longestName)));
    return u"\n**%1 did not fit in a comment:** %2. `pilothouse diff` prints everything.\n"_s.arg(
        counted(ids.size(), u"section"_s), listed(names, mostNamed));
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

QString markdownHeadingOf(const KustomizationDiff &kustomization)
{
    QString heading = u"\n### %1 %2\n"_s.arg(code(kustomization.id.path()), kustomization.verdict());
    if (!kustomization.note.isEmpty())
        heading += u"\n> %1\n"_s.arg(code(kustomization.note));
    for (const Node &maker : kustomization.makerNotes.mid(0, mostMarkdownNotices))
        heading += u"\n> %1\n"_s.arg(code(oneLine(noteOn(maker), longestMarkdownNotice)));
    const qsizetype more = kustomization.makerNotes.size() - mostMarkdownNotices;
    return more > 0 ? heading + u"\n> And %1 more.\n"_s.arg(more) : heading;
}

} // namespace

QString nameWithKind(const ObjectId &id)
{
    return oneLine(id.type.kind + u' ' + id.path());
}

QString heldUpBy(const Failure &failure, const Quote &quote)
{
    constexpr qsizetype mostNamed = 6;
    QStringList names;
    for (const ObjectId &id : failure.heldUp)
        names.append(quote(id.type == kustomizationKind ? oneLine(id.path()) : nameWithKind(id)));
    return names.isEmpty() ? QString() : u"It holds up %1."_s.arg(listed(names, mostNamed));
}

QString headingOf(const ObjectDiff &object)
{
    const QString from = object.maker ? u", from "_s + nameWithKind(*object.maker) : QString();
    return u"%1 (%2)%3"_s.arg(nameWithKind(object.id), changeName(object.change), from);
}

QString noteOn(const Node &maker)
{
    const QString state = maker.state == State::Ready ? QString() : u" is "_s + stateName(maker.state);
    return oneLine(nameWithKind(maker.id) + state + u": "_s + maker.message);
}

QString objectsIn(const ImpactLine &line, const Quote &quote)
{
    QStringList names;
    for (const ObjectId &id : line.objects)
        names.append(quote(nameWithKind(id)));
    return listed(names, line.change.isEmpty() ? 10 * mostObjectsInLine : mostObjectsInLine);
}

QString diffAsText(const RenderDiff &diff, const QString &base)
{
    QStringList lines{diff.summary(oneLine(base))};
    if (!diff.failures.isEmpty())
        lines << QString() << u"First causes:"_s;
    for (const Failure &failure : diff.failures) {
        lines << u"  "_s + oneLine(nameWithKind(failure.id) + u": "_s + failure.location.before(failure.reason));
        if (!failure.heldUp.isEmpty())
            lines << u"    "_s + heldUpBy(failure);
    }
    const QList<Warning> warnings = diff.warnings();
    if (!warnings.isEmpty())
        lines << QString() << u"New warnings:"_s;
    for (const Warning &warning : warnings)
        lines << u"  "_s + oneLine(warning.text());
    for (const ImpactLine &line : summarised(diff.impacts())) {
        if (!line.heading.isEmpty())
            lines << QString() << line.heading + u':';
        lines << u"  "_s + objectsIn(line) + (line.change.isEmpty() ? QString() : u": "_s + oneLine(line.change));
    }
    for (const KustomizationDiff &kustomization : diff.sections()) {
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
    QString text = u"## Rendered changes\n\n%1\n"_s.arg(diff.summary(code(base))) + markdownOfTrouble(diff)
                   + markdownOf(summarised(diff.impacts()));
    qsizetype room = maxMarkdownBytes - text.toUtf8().size();
    QList<ObjectId> leftOut;
    const auto add = [&](const ObjectId &id, const QString &section) {
        const qsizetype size = section.toUtf8().size();
        if (size > room) {
            leftOut.append(id);
            return false;
        }
        text += section;
        room -= size;
        return true;
    };
    for (const KustomizationDiff &kustomization : diff.sections()) {
        const bool hasHeading = add(kustomization.id, markdownHeadingOf(kustomization));
        for (const ObjectDiff &object : kustomization.objects) {
            if (hasHeading)
                add(object.id, markdownOf(object));
            else
                leftOut.append(object.id);
        }
    }
    return leftOut.isEmpty() ? text : text + markdownOfLeftOut(leftOut);
}

} // namespace Pilothouse::Flux
