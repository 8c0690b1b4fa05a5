#include "controllers/kustomizations/diff/renderdiff.h"

#include "controllers/kustomizations/render/survey.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"
#include "core/secrets/masking.h"

namespace Pilothouse::Flux {
namespace {

const Row *find(const Report &report, const ObjectId &id)
{
    const auto row = report.rows.constFind(id);
    return row == report.rows.cend() || !row->isListed() || row->isOrphan ? nullptr : &*row;
}

QMap<ObjectId, RenderedObject> objectsOf(const Row *row)
{
    QMap<ObjectId, RenderedObject> objects;
    if (!row)
        return objects;
    // One that has no parent is in nobody's output, and a change to it would otherwise go unseen.
    if (row->definition && !row->parent)
        objects.insert(row->id, *row->definition);
    for (const RenderedObject &object : row->objects())
        objects.insert(object.id, object);
    return objects;
}

/// A value that is a Secret's on either side is secret on both: it may be on its way into one, or out of one.
Secrecy secrecyOfBoth(const Report &base, const Report &checkout)
{
    Secrecy secrecy;
    for (const Report *side : {&base, &checkout}) {
        for (const Row &row : side->rows) {
            if (row.output)
                secrecy.values.unite(row.output->knownSecrets);
        }
    }
    return secrecy;
}

QList<ObjectDiff> differences(const Row *before, const Row *after, const Secrecy &secrecy)
{
    QMap<ObjectId, RenderedObject> was = objectsOf(before);
    QMap<ObjectId, RenderedObject> is = objectsOf(after);
    QMap<ObjectId, RenderedObject> both = was;
    both.insert(is);
    const auto shownIn = [&secrecy](QMap<ObjectId, RenderedObject> &side, const ObjectId &id) -> RenderedObject * {
        const auto object = side.find(id);
        if (object == side.end())
            return nullptr;
        if (id.type != secretKind && !secrecy.values.isEmpty())
            object->json = secrecy.forDisplay(id.type, object->json);
        return &*object;
    };
    QList<ObjectDiff> found;
    for (const ObjectId &id : both.keys()) {
        if (was.value(id).unmasked == is.value(id).unmasked)
            continue;
        if (const std::optional<ObjectDiff> diff = ObjectDiff::between(shownIn(was, id), shownIn(is, id)))
            found.append(*diff);
    }
    return found;
}

/// One that exists only in its parent's output has not gone merely because the parent cannot be rendered now.
bool isMerelyUnseen(const Row &before, const Report &base, const Report &checkout)
{
    const auto isUnreadFile = [&before](const Row &row) {
        const Kustomization &was = *before.kustomization;
        return row.id.type == fileKind && (was.isImplied || row.id.name == was.origin.start.file);
    };
    if (!before.parent)
        return before.kustomization && std::ranges::any_of(checkout.rows, isUnreadFile);
    const Row *parent = find(checkout, *before.parent);
    return parent ? parent->state != State::Ready : isMerelyUnseen(base.rows.value(*before.parent), base, checkout);
}

std::optional<KustomizationDiff> diffOf(const ObjectId &id, const Report &base, const Report &checkout,
                                        const Secrecy &secrecy)
{
    const Row *before = find(base, id);
    const Row *after = find(checkout, id);
    // While the entry's build fails, one that is in a plain file has no parent. That does not add or remove it.
    Row reparented;
    if (before && after && before->parent.has_value() != after->parent.has_value()) {
        reparented = *before;
        reparented.parent = after->parent;
        reparented.definition = after->definition;
        before = &reparented;
    }
    KustomizationDiff diff{id, before ? Change::Changed : Change::Added};
    if (!after) {
        if (!before || isMerelyUnseen(*before, base, checkout))
            return std::nullopt;
        diff.change = Change::Removed;
        diff.objects = differences(before, nullptr, secrecy);
        if (before->state == State::Ready && !before->kustomization->json[u"spec"][u"prune"].toBool())
            diff.note = u"It does not prune, so Flux leaves its objects in the cluster."_s;
        return diff;
    }
    if (after->state != State::Ready) {
        diff.note = u"Not compared, as it is %1. %2"_s
                        .arg(after->stateText(), after->state == State::Suspended ? QString() : after->message)
                        .trimmed();
        diff.state = after->state;
        if (before) {
            // Its own spec can still be compared.
            Row bare = *before;
            bare.output = {};
            diff.objects = differences(&bare, after, secrecy);
        }
        const bool isNews =
            !before || before->state != after->state || isFailing(after->state) || !diff.objects.isEmpty();
        return isNews ? std::optional(diff) : std::nullopt;
    }
    diff.objects = differences(before, after, secrecy);
    if (before && before->state != State::Ready)
        diff.note = u"It was %1 in the base, so all its objects show as added."_s.arg(before->stateText());
    return before && diff.objects.isEmpty() && diff.note.isEmpty() ? std::nullopt : std::optional(diff);
}

} // namespace

RenderDiff RenderDiff::between(const Report &base, const Report &checkout, const StopToken &stop)
{
    const Secrecy secrecy = secrecyOfBoth(base, checkout);
    RenderDiff diff;
    QMap<ObjectId, Row> both = base.rows;
    both.insert(checkout.rows);
    for (const ObjectId &id : both.keys()) {
        if (stop.stop_requested())
            break;
        const Row *row = find(checkout, id);
        const bool lacksSource = row && row->state == State::Skipped && couldNotBeRendered(*row);
        if (lacksSource)
            diff.lackingSources.append(id);
        if (const std::optional<KustomizationDiff> found = diffOf(id, base, checkout, secrecy))
            diff.kustomizations.insert(id, *found);
        else if (row && row->state != State::Ready && !lacksSource)
            ++diff.uncompared;
    }
    return diff;
}

QString RenderDiff::summary(const QString &base) const
{
    QMap<Change, qsizetype> changes;
    QMap<State, qsizetype> states;
    for (const KustomizationDiff &kustomization : kustomizations) {
        ++states[kustomization.state];
        for (const ObjectDiff &object : kustomization.objects)
            ++changes[object.change];
    }
    QStringList sentences;
    if (states[State::Failed] + states[State::Blocked] > 0)
        sentences << u"It does not render: %1 failed and %2 blocked."_s.arg(states[State::Failed])
                         .arg(states[State::Blocked]);
    if (!lackingSources.isEmpty())
        sentences << u"%1 could not be rendered, for want of a source."_s.arg(
            counted(lackingSources.size(), kustomizationKind.kind));
    if (kustomizations.isEmpty()) {
        sentences
            << (lackingSources.isEmpty() ? u"No changes since %1."_s : u"No changes in the rest since %1."_s).arg(base);
    } else {
        sentences << u"%1 added, %2 changed and %3 removed, in %4 since %5."_s.arg(
            counted(changes[Change::Added], u"object"_s), QString::number(changes[Change::Changed]),
            QString::number(changes[Change::Removed]), counted(kustomizations.size(), kustomizationKind.kind), base);
    }
    if (uncompared > 0)
        sentences << u"Not compared: %1 suspended or skipped."_s.arg(uncompared);
    return sentences.join(u' ');
}

} // namespace Pilothouse::Flux
