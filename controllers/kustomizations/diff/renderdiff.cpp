#include "controllers/kustomizations/diff/renderdiff.h"

#include "controllers/kustomizations/diff/noise.h"
#include "controllers/kustomizations/diff/renames.h"
#include "controllers/kustomizations/survey/survey.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"
#include "core/secrets/masking.h"

#include <QThreadPool>

namespace Pilothouse::Flux {
namespace {

using ObjectsById = QMap<ObjectId, RenderedObject>;

const Row *find(const Report &report, const ObjectId &id)
{
    const auto row = report.rows.constFind(id);
    return row == report.rows.cend() || !(row->isListed() || row->isMaker()) || row->isOrphan ? nullptr : &*row;
}

ObjectsById objectsOf(const Row *row)
{
    ObjectsById objects;
    if (!row)
        return objects;
    // One that has no parent is in nobody's output, and a change to it would otherwise go unseen.
    if (row->definition && !row->parent)
        objects.insert(row->id, *row->definition);
    for (const RenderedObject &object : row->objects())
        objects.insert(object.id, object);
    return objects;
}

Applier applierOf(const Row *before, const Row *after)
{
    if (after && after->kustomization)
        return {after->kustomization->apply.prunes, after->kustomization->apply.forces};
    return {!before || !before->kustomization || before->kustomization->apply.prunesOnDeletion};
}

/// Nothing will happen to the cluster yet.
void markSuspended(KustomizationDiff &diff)
{
    diff.state = State::Suspended;
    diff.impacts.clear();
    if (!diff.objects.isEmpty())
        diff.note = u"It is suspended, or its parent is, so Flux applies none of this until that is resumed."_s;
}

class Comparison
{
public:
    Comparison(const Report &base, const Report &checkout)
        : m_base(base)
        , m_checkout(checkout)
    {
        // A value that is a Secret's on either side is secret on both: it may be on its way into one, or out of one.
        for (const Report *side : {&base, &checkout}) {
            for (const Row &row : side->rows) {
                if (row.output)
                    m_secrecy.values.unite(row.output->knownSecrets);
            }
        }
        for (const Row &row : checkout.rows) {
            for (const RenderedObject &object : row.objects())
                m_stillMade.insert(object.id);
        }
    }

    [[nodiscard]] std::optional<KustomizationDiff> ofKustomization(const ObjectId &id) const
    {
        const Row *before = find(m_base, id);
        const Row *after = find(m_checkout, id);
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
            if (!before || isMerelyUnseen(*before))
                return std::nullopt;
            diff.change = Change::Removed;
            addDifferences(diff, before, nullptr);
            if (before->isRendered() && !before->kustomization->apply.prunesOnDeletion)
                diff.note = u"It does not prune, so Flux leaves its objects in the cluster."_s;
            return diff;
        }
        diff.state = after->state;
        if (!after->isRendered())
            return ofUnrendered(diff, before, *after);
        addDifferences(diff, before, after);
        if (after->isDormant)
            markSuspended(diff);
        if (after->isInvalid)
            diff.note = after->message;
        else if (before && !before->isRendered())
            diff.note = u"It was %1 in the base, so all its objects show as added."_s.arg(before->stateText());
        return before && !diff.hasChanges() && diff.note.isEmpty() ? std::nullopt : std::optional(diff);
    }

    /// Its part in the diff of its Kustomization. It may run the chart once more.
    [[nodiscard]] KustomizationDiff ofMaker(const ObjectId &id, const StopToken &stop) const
    {
        const Row *before = find(m_base, id);
        const Row *after = find(m_checkout, id);
        KustomizationDiff part{(after ? after : before)->parent.value_or(id)};
        if (after && after->state != State::Ready) {
            if (couldNotBeRendered(*after) || !before || before->state != after->state)
                part.makerNotes.append({id, after->state, after->message});
        } else if (after && before && !before->isRendered()) {
            part.makerNotes.append(
                {id, State::Ready,
                 u"It was %1 in the base, so all its objects show as added."_s.arg(before->stateText())});
        }
        if (after ? !after->isRendered() : isMerelyUnseen(*before) || isLeftInCluster(*before))
            return part;
        addDifferences(part, before, after);
        for (ObjectDiff &object : part.objects)
            object.maker = id;
        if (before && after && before->isRendered())
            compareInstallations(part, *before, *after, stop);
        if (after && after->isDormant) {
            markSuspended(part);
            if (!part.objects.isEmpty())
                part.makerNotes.append({id, State::Suspended, part.note});
        }
        return part;
    }

private:
    [[nodiscard]] std::optional<KustomizationDiff> ofUnrendered(KustomizationDiff diff, const Row *before,
                                                                const Row &after) const
    {
        diff.note = u"Not compared, as it is %1. %2"_s.arg(after.stateText(), after.message);
        if (before) {
            // Its own spec can still be compared.
            Row bare = *before;
            bare.output = {};
            addDifferences(diff, &bare, &after);
        }
        const bool isNews =
            !before || before->state != after.state || isFailing(after.state) || !diff.objects.isEmpty();
        return isNews ? std::optional(diff) : std::nullopt;
    }

    void addDifferences(KustomizationDiff &diff, const Row *before, const Row *after) const
    {
        ObjectsById was = objectsOf(before);
        ObjectsById is = objectsOf(after);
        ObjectsById both = was;
        both.insert(is);
        const auto shownIn = [this](ObjectsById &side, const ObjectId &id) -> RenderedObject * {
            const auto object = side.find(id);
            if (object == side.end())
                return nullptr;
            if (id.type != secretKind && !m_secrecy.values.isEmpty())
                object->json = m_secrecy.forDisplay(id.type, object->json);
            return &*object;
        };
        const Renames renames(was.keys(), is.keys());
        for (const ObjectId &id : both.keys()) {
            const ObjectId former = renames.formerIdOf(id);
            if (was.value(former).unmasked == is.value(id).unmasked || (!is.contains(id) && renames.wasRenamed(id)))
                continue;
            const RenderedObject *earlier = shownIn(was, former);
            std::optional<ObjectDiff> object = ObjectDiff::between(earlier, shownIn(is, id));
            if (!object)
                continue;
            // One that has only moved to another owner stays.
            const bool hasMoved = object->change == Change::Removed && m_stillMade.contains(id);
            if (!hasMoved && former == id)
                diff.impacts += impactsOf(*object, earlier, applierOf(before, after));
            diff.foldedCount += renames.foldIn(*object);
            if (object->change != Change::Changed || !object->fields.isEmpty())
                diff.objects.append(*object);
        }
    }

    static void compareInstallations(KustomizationDiff &part, const Row &before, const Row &after,
                                     const StopToken &stop)
    {
        if (!before.installation || !after.installation)
            return;
        Noise noise{*before.installation, *after.installation};
        if (noise.before.chart != noise.after.chart || noise.before.version != noise.after.version) {
            const QString other = noise.before.chart == noise.after.chart ? QString() : noise.after.chart + u' ';
            part.impacts.append(
                {Impact::Kind::Chart, after.id, noise.before.chart, noise.before.version, other + noise.after.version});
        }
        if (!noise.before.canBeUpgradedTo(noise.after)) {
            const auto isMoot = [](const Impact &impact) {
                return impact.kind == Impact::Kind::Deletion || impact.kind == Impact::Kind::Immutable;
            };
            part.impacts.removeIf(isMoot);
            for (const RenderedObject &object : before.objects()) {
                if (!outlivesItsOwner(object))
                    part.impacts.append({Impact::Kind::Deletion, object.id, u"its release is uninstalled first"_s});
            }
        }
        const auto isChanged = [](const ObjectDiff &object) { return object.change == Change::Changed; };
        const bool mayBeRandom = before.output->findRandomFields && after.output->findRandomFields;
        if (mayBeRandom && std::ranges::any_of(part.objects, isChanged))
            noise.randomAfter = after.output->findRandomFields(stop);
        const auto hasRandomChange = [&noise](const ObjectDiff &object) {
            return !noise.randomAfter.value(object.id).isEmpty();
        };
        if (std::ranges::any_of(part.objects, hasRandomChange))
            noise.randomBefore = before.output->findRandomFields(stop);
        for (ObjectDiff &object : part.objects)
            part.foldedCount += noise.foldIn(object);
        part.objects.removeIf([&](const ObjectDiff &object) { return isChanged(object) && object.fields.isEmpty(); });
    }

    /// One that exists only in its producer's output has not gone merely because that cannot be rendered now.
    [[nodiscard]] bool isMerelyUnseen(const Row &before) const
    {
        const auto isUnreadFile = [&before](const Row &row) {
            const Kustomization &was = *before.kustomization;
            return row.id.type == fileKind && (was.isImplied || row.id.name == was.origin.start.file);
        };
        const std::optional<ObjectId> producerId = before.producer();
        if (!producerId)
            return before.kustomization && std::ranges::any_of(m_checkout.rows, isUnreadFile);
        const Row *producer = find(m_checkout, *producerId);
        return producer ? !producer->isRendered() : isMerelyUnseen(m_base.rows.value(*producerId));
    }

    /// Of a maker that has gone from the checkout.
    [[nodiscard]] bool isLeftInCluster(const Row &maker) const
    {
        const ObjectId owner = maker.parent.value_or(ObjectId());
        return !maker.maker && !applierOf(find(m_base, owner), find(m_checkout, owner)).prunes;
    }

    const Report &m_base;
    const Report &m_checkout;
    Secrecy m_secrecy;
    QSet<ObjectId> m_stillMade;
};

void addPart(RenderDiff &diff, const KustomizationDiff &part)
{
    diff.foldedCount += part.foldedCount;
    if (part.objects.isEmpty() && part.impacts.isEmpty() && part.makerNotes.isEmpty())
        return;
    KustomizationDiff &whole = diff.kustomizations[part.id];
    whole.id = part.id;
    whole.objects += part.objects;
    whole.impacts += part.impacts;
    whole.makerNotes += part.makerNotes;
    whole.foldedCount += part.foldedCount;
}

/// An edit above a warning moves its line, so that does not count.
void addNewWarnings(RenderDiff &diff, const Report &base, const Report &checkout)
{
    QSet<std::pair<QString, QString>> known;
    for (const Row &row : base.rows) {
        for (const Warning &warning : row.warnings)
            known.insert({warning.location.file, warning.message});
    }
    for (const Row &row : checkout.withMakers(checkout.listedRows())) {
        const ObjectId owner = row.isMaker() ? row.parent.value_or(row.id) : row.id;
        for (const Warning &warning : row.warnings) {
            if (known.contains({warning.location.file, warning.message}))
                continue;
            if (!diff.kustomizations.contains(owner))
                diff.kustomizations.insert(owner, {.id = owner, .hasOnlyWarnings = true});
            diff.kustomizations[owner].warnings.append(warning);
        }
    }
}

} // namespace

QString KustomizationDiff::verdict() const
{
    if (isFailing(state))
        return stateName(state);
    return state == State::Suspended ? changeName(change) + u", suspended"_s : changeName(change);
}

RenderDiff RenderDiff::between(const Report &base, const Report &checkout, const StopToken &stop)
{
    const Comparison comparison(base, checkout);
    RenderDiff diff;
    QMap<ObjectId, Row> both = base.rows;
    both.insert(checkout.rows);
    QList<ObjectId> makers;
    for (const ObjectId &id : both.keys()) {
        if (stop.stop_requested())
            break;
        const Row *row = find(checkout, id);
        if (isMakerKind(id.type)) {
            makers += row || find(base, id) ? QList{id} : QList<ObjectId>();
            continue;
        }
        const bool lacksSource = row && row->state == State::Skipped && couldNotBeRendered(*row);
        if (lacksSource)
            diff.lackingSources.append(id);
        if (const std::optional<KustomizationDiff> found = comparison.ofKustomization(id))
            diff.foldedCount += diff.kustomizations.insert(id, *found)->foldedCount;
        else if (row && row->state != State::Ready && !lacksSource)
            ++diff.uncompared;
    }

    std::vector<KustomizationDiff> parts(makers.size());
    QThreadPool pool;
    for (qsizetype i = 0; i < makers.size(); ++i)
        pool.start([&, i] { parts[i] = comparison.ofMaker(makers.at(i), stop); });
    pool.waitForDone();
    for (const KustomizationDiff &part : parts)
        addPart(diff, part);
    addNewWarnings(diff, base, checkout);
    diff.failures = Failure::allIn(checkout);
    return diff;
}

QList<Impact> RenderDiff::impacts() const
{
    QList<Impact> all;
    for (const KustomizationDiff &kustomization : kustomizations)
        all += kustomization.impacts;
    return all;
}

QList<Warning> RenderDiff::warnings() const
{
    QList<Warning> all;
    for (const KustomizationDiff &kustomization : kustomizations)
        all += kustomization.warnings;
    return folded(all);
}

QList<KustomizationDiff> RenderDiff::inOrder() const
{
    QList<KustomizationDiff> ordered = kustomizations.values();
    std::ranges::stable_sort(ordered, {}, [](const KustomizationDiff &one) {
        return std::pair(one.state != State::Failed, one.state == State::Blocked);
    });
    return ordered;
}

QList<KustomizationDiff> RenderDiff::sections() const
{
    QList<KustomizationDiff> rest;
    for (KustomizationDiff section : inOrder()) {
        section.makerNotes.removeIf([](const Node &maker) { return isFailing(maker.state); });
        if (isFailing(section.state))
            section.note.clear();
        const bool isWholeNews = section.change != Change::Changed && !isFailing(section.state);
        if (isWholeNews || !section.objects.isEmpty() || !section.note.isEmpty() || !section.makerNotes.isEmpty())
            rest.append(section);
    }
    return rest;
}

KustomizationDiff RenderDiff::about(const Row &row) const
{
    if (!row.isMaker())
        return kustomizations.value(row.id);
    KustomizationDiff part = kustomizations.value(row.parent.value_or(row.id));
    part.note.clear();
    part.objects.removeIf([&row](const ObjectDiff &object) { return object.id != row.id && object.maker != row.id; });
    part.makerNotes.removeIf([&row](const Node &maker) { return maker.id != row.id; });
    return part;
}

QString RenderDiff::summary(const QString &base) const
{
    const QString against = (base.startsWith(u"./") ? u"against "_s : u"since "_s) + base;
    QMap<Change, qsizetype> changes;
    QMap<State, qsizetype> states;

    qsizetype changedCount = 0;
    for (const KustomizationDiff &kustomization : kustomizations) {
        ++states[kustomization.state];
        for (const Node &maker : kustomization.makerNotes)
            ++states[maker.state];
        for (const ObjectDiff &object : kustomization.objects)
            ++changes[object.change];

        const bool hasComeOrGone = kustomization.change != Change::Changed && kustomization.id.type != fileKind;
        changedCount += kustomization.hasChanges() || hasComeOrGone ? 1 : 0;
    }

    QStringList sentences;
    const bool fails = states[State::Failed] + states[State::Blocked] > 0;
    if (fails)
        sentences << u"It does not render: %1 failed and %2 blocked."_s.arg(states[State::Failed])
                         .arg(states[State::Blocked]);
    if (!lackingSources.isEmpty())
        sentences << u"%1 could not be rendered, for want of a source."_s.arg(
            counted(lackingSources.size(), kustomizationKind.kind));
    if (changedCount == 0) {
        const bool isWhole =
            lackingSources.isEmpty() && std::ranges::all_of(kustomizations, &KustomizationDiff::hasOnlyWarnings);
        sentences << (isWhole ? u"No changes %1."_s : u"No changes in the rest %1."_s).arg(against);
    } else {
        sentences << u"%1 added, %2 changed and %3 removed, in %4 %5."_s.arg(
            counted(changes[Change::Added], u"object"_s), QString::number(changes[Change::Changed]),
            QString::number(changes[Change::Removed]), counted(changedCount, kustomizationKind.kind), against);
    }
    if (const qsizetype count = warnings().size(); count > 0)
        sentences << counted(count, u"new warning"_s) + u'.';
    if (foldedCount > 0)
        sentences << u"Folded: %1 with a chart's version, a hash or a random value."_s.arg(
            counted(foldedCount, u"field"_s));
    if (uncompared > 0)
        sentences << u"Not compared: %1 suspended or skipped."_s.arg(uncompared);
    return sentences.join(u' ');
}

} // namespace Pilothouse::Flux
