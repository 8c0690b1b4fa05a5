#include "core/runtime/writing/reversal.h"

#include "core/objects/kinds.h"

namespace Pilothouse {
namespace {

constexpr qsizetype largestOnDisk = 64 << 10;

std::unexpected<Error> changedSince(const QString &how)
{
    return failure(Error::Kind::Conflict, u"It cannot be undone: %1."_s.arg(how), u"Edit the object instead."_s);
}

} // namespace

Reversal Reversal::of(const Step &step, const QJsonObject &stored)
{
    const Object object(step.target.type, stored);
    Reversal reversal{step.verb, step.target, step.subresource, object.uid, object.generation};
    if (step.verb == Verb::Delete)
        reversal.before = step.before;
    // The server may have filled in defaults. A subresource's reply is another kind of object.
    const QJsonObject result = step.subresource.isEmpty() ? stored : step.after;
    for (const FieldChange &change :
         step.verb == Verb::Patch ? changedFields(step.before, step.after) : QList<FieldChange>()) {
        if (!change.before.isUndefined())
            setField(reversal.before, change.path, change.before);
        if (const QJsonValue now = fieldAt(result, change.path); !now.isUndefined())
            setField(reversal.after, change.path, now);
    }
    // Whether a field is secret may depend on its neighbours, so the whole object is masked.
    const auto isPlain = [&step](const QJsonObject &whole, const QJsonObject &part) {
        const QJsonObject shown = step.secrecy.forDisplay(step.target.type, whole);
        const auto isKept = [&part](const FieldChange &masked) { return !fieldAt(part, masked.path).isUndefined(); };
        return std::ranges::none_of(changedFields(whole, shown), isKept);
    };
    reversal.isFitForDisk = step.target.type != secretKind && isPlain(step.before, reversal.before)
                            && isPlain(result, reversal.after) && step.targetId() == step.target.text()
                            && QJsonDocument(reversal.toJson()).toJson(QJsonDocument::Compact).size() <= largestOnDisk;
    return reversal;
}

std::optional<Reversal> Reversal::fromJson(const QJsonValue &json)
{
    for (const Verb verb : {Verb::Create, Verb::Patch, Verb::Delete}) {
        if (json[u"verb"] != verbName(verb))
            continue;
        const ObjectId target{{json[u"group"].toString(), json[u"kind"].toString()},
                              json[u"namespace"].toString(),
                              json[u"name"].toString()};
        return Reversal{verb,
                        target,
                        json[u"subresource"].toString(),
                        json[u"uid"].toString(),
                        json[u"generation"].toInteger(),
                        json[u"before"].toObject(),
                        json[u"after"].toObject()};
    }
    return std::nullopt;
}

QJsonObject Reversal::toJson() const
{
    return {{u"verb"_s, verbName(verb)},
            {u"group"_s, target.type.group},
            {u"kind"_s, target.type.kind},
            {u"namespace"_s, target.namespaceName},
            {u"name"_s, target.name},
            {u"subresource"_s, subresource},
            {u"uid"_s, uid},
            {u"generation"_s, generation},
            {u"before"_s, before},
            {u"after"_s, after}};
}

Result<Plan> Reversal::plan(const QJsonObject &live) const
{
    const Object object(target.type, live);
    Step step{.target = target,
              .reason = u"Undoes an earlier %1."_s.arg(verbName(verb)),
              .subresource = subresource,
              .isReversible = true};
    if (verb == Verb::Delete) {
        if (!live.isEmpty())
            return changedSince(object.deleting ? u"it is still being deleted"_s
                                                : u"another of that name exists now"_s);
        step.verb = Verb::Create;
        step.after = before;
        return Plan{.stages = {{{step}}},
                    .remarks = {u"It comes back as a new object. What was deleted with it does not."_s}};
    }
    if (object.uid != uid)
        return changedSince(live.isEmpty() ? u"the object is gone"_s : u"the object has been replaced"_s);
    if (generation != 0 && object.generation != generation)
        return changedSince(u"the object has changed since"_s);
    if (verb == Verb::Create) {
        step.verb = Verb::Delete;
        step.precondition.uid = uid;
        step.isReversible = false;
        return Plan::of(step);
    }

    step.precondition = {uid, object.resourceVersion};
    step.before = step.after = live;
    for (const FieldChange &change : changedFields(before, after)) {
        if (fieldAt(live, change.path) != change.after)
            return changedSince(pathText(change.path) + u" has changed since"_s);
        setField(step.after, change.path, change.before);
    }
    return step.before == step.after ? Plan() : Plan::of(step);
}

} // namespace Pilothouse
