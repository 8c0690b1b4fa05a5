#include "controllers/kustomizations/apply/changes/dryrun.h"

#include "controllers/kustomizations/apply/changes/normalization.h"
#include "controllers/kustomizations/apply/changes/takeover.h"
#include "controllers/kustomizations/apply/cluster/display.h"
#include "controllers/kustomizations/apply/cluster/manifests.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

using Kind = DryRunResult::Kind;

bool isLeftAlone(const QJsonObject &object)
{
    return isMarked(object, u"reconcile"_s, u"disabled"_s) || isMarked(object, u"ssa"_s, u"Ignore"_s);
}

bool callsForRecreation(const Error &error)
{
    return error.httpStatus == 409 || error.httpStatus == 422 || error.message.contains(u"is immutable")
           || error.message.contains(u"immutable field");
}

/// The server quotes a field that it refuses, even a whole pod template, and only then says why.
QString withoutDump(QString message)
{
    static const QRegularExpression dump(uR"(Invalid value: [^ ]{0,40}\{.{200,}\}: )"_s);
    return message.remove(dump);
}

/// Others whose fields the apply takes by force.
QStringList losersOf(const QJsonObject &live, const QJsonObject &dryRun)
{
    const QJsonArray after = dryRun[u"metadata"][u"managedFields"].toArray();
    QStringList managers;
    for (const QJsonValue entry : live[u"metadata"][u"managedFields"].toArray()) {
        if (entry[u"manager"] != fluxManager && !after.contains(entry))
            managers.append(entry[u"manager"].toString());
    }
    managers.removeDuplicates();
    return managers;
}

bool isAnothers(const QJsonObject &live, const QJsonObject &wanted)
{
    const FieldPath owner{u"metadata"_s, u"labels"_s, keyPrefix + u"name"_s};
    return fieldAt(live, owner).isString() && fieldAt(live, owner) != fieldAt(wanted, owner);
}

/// An object whose json is what Flux keeps of it.
struct Outgoing : Wanted
{
    QJsonObject body;
};

/// Lives in the frame of dryRunAll(), which awaits all that it starts.
class DryRunner
{
public:
    explicit DryRunner(DryRunOptions options)
        : m_options(std::move(options))
    {
        for (const auto &[id, json] : QHash(m_options.foreseen).asKeyValueRange())
            foresee(id, json);
    }

    void foresee(const ObjectId &id, const QJsonObject &json)
    {
        m_options.foreseen.insert(id, json);
        m_isBindingComing = m_isBindingComing || id.type.kind.endsWith(u"RoleBinding");
        if (stageOf(id.type, {}) == ApplyStage::Classes)
            m_comingClasses.append(id);
        if (id.type == crdKind)
            m_comingKinds.insert(typeDefinedBy(json), json[u"spec"][u"scope"] == "Namespaced"_L1);
    }

    Task<Result<DryRunResult>> run(Wanted object, StopToken stop)
    {
        const Result<bool> isNamespaced = co_await scopeOf(object.id.type, stop);
        if (isNamespaced == false) {
            object.id.namespaceName.clear();
            setField(object.json, {u"metadata"_s, u"namespace"_s}, QJsonValue::Undefined);
        }
        Result<DryRunResult> result;
        if (!isNamespaced)
            result = failure(isNamespaced.error());
        else if (*isNamespaced && object.id.namespaceName.isEmpty())
            result = failure(Error::Kind::Failed, u"It has no namespace."_s);
        else
            result = co_await compareNormalized(object, stop);
        if (!result) {
            const QString cause = withoutDump(secrecyOf(object).forDisplay(result.error().message));
            result.error().message = object.origin.start.before(u"%1: %2"_s.arg(object.id.text(), cause));
        }
        co_return result;
    }

private:
    [[nodiscard]] Secrecy secrecyOf(const Wanted &object) const
    {
        return {object.secretFields, m_options.secretValues};
    }

    [[nodiscard]] Step applyOf(const Outgoing &object, const QString &reason) const
    {
        Step step = m_options.access.step(Verb::Apply, object.id, reason);
        step.body = object.body;
        describeChange(step, {}, object.json, secrecyOf(object));
        return step;
    }

    Task<Result<bool>> scopeOf(GroupKind type, StopToken stop)
    {
        if (m_comingKinds.contains(type))
            co_return m_comingKinds.value(type);
        const Result<ApiResource> resource = co_await m_options.access.cluster->discovery().resolve(type, stop);
        co_return resource.transform([](const ApiResource &found) { return found.namespaced; });
    }

    Task<Result<DryRunResult>> compareNormalized(Wanted object, StopToken stop)
    {
        const Result<Normalized> normalized = normalize(object.json, m_options.flags.profile.version);
        if (!normalized)
            co_return failure(normalized.error());
        object.json = normalized->kept;
        const Outgoing outgoing{object, normalized->sent};
        Result<DryRunResult> result = co_await compare(outgoing, stop);
        if (result && result->kind != Kind::Withheld && !normalized->unknownFields.isEmpty()) {
            const QString text = u"%1: Flux leaves out what this kind does not have: %2."_s.arg(
                object.id.text(), listed(normalized->unknownFields));
            result->remarks.append(object.origin.start.before(secrecyOf(object).forDisplay(text)));
        }
        co_return result;
    }

    Task<Result<QJsonObject>> liveOf(Outgoing object, StopToken stop)
    {
        // Of a kind that is yet to be served, the dry run in its turn will tell.
        if (m_comingKinds.contains(object.id.type)) {
            const Result<ApiResource> resource =
                co_await m_options.access.cluster->discovery().resolve(object.id.type, stop);
            if (failedWith(resource, Error::Kind::NotInstalled))
                co_return QJsonObject();
        }
        co_return co_await lookUp(m_options.access, object.id, versionOf(object.json), stop);
    }

    Task<Result<DryRunResult>> compare(Outgoing object, StopToken stop)
    {
        DryRunResult result{object.id, object.json, object.hasPlaceholder ? Kind::Withheld : Kind::Skipped};
        if (object.hasPlaceholder || isLeftAlone(object.json))
            co_return result;
        const Result<QJsonObject> live = co_await liveOf(object, stop);
        if (!live && awaitsRights(live.error())) {
            const Step step = applyOf(object, u"To be applied, and not validated: its account's rights come first."_s);
            co_return DryRunResult{object.id, object.json, Kind::Created, {step}, {}, false};
        }
        if (!live)
            co_return failure(live.error());
        const Object stored(object.id.type, *live);
        result.generation = std::max<qint64>(stored.generation, 1);
        if (isLeftAlone(*live) || (!live->isEmpty() && isMarked(object.json, u"ssa"_s, u"IfNotPresent"_s)))
            co_return result;

        Step step = applyOf(object, u"It does not exist yet."_s);
        step.precondition.uid = stored.uid;
        const Result<WriteReply> reply = co_await m_options.gate->dryRun(step, stop);
        result.kind = live->isEmpty() ? Kind::Created : Kind::Configured;
        result.steps = {step};
        if (reply && live->isEmpty())
            co_return result;
        if (reply)
            co_return co_await changeOf(object, *live, reply->object, stop);

        if (const QString awaited = awaitedBy(object.id, reply.error()); !awaited.isEmpty()) {
            result.steps.first().reason = u"To be %1, and not validated: its %2 comes first."_s.arg(
                live->isEmpty() ? u"created"_s : u"applied"_s, awaited);
            result.isValidated = false;
            co_return result;
        }
        const auto isForced = [](const QJsonObject &any) { return isMarked(any, u"force"_s, u"enabled"_s); };
        if (!live->isEmpty() && callsForRecreation(reply.error())
            && (m_options.forces || isForced(object.json) || isForced(*live)))
            co_return co_await recreationOf(object, stored, reply.error(), stop);
        co_return failure(reply.error());
    }

    [[nodiscard]] bool awaitsRights(const Error &error) const
    {
        return error.kind == Error::Kind::Forbidden && !m_options.access.impersonate.isEmpty() && m_isBindingComing;
    }

    [[nodiscard]] QString awaitedBy(const ObjectId &id, const Error &error) const
    {
        if (error.kind == Error::Kind::Cancelled)
            return {};
        if (m_comingKinds.contains(id.type))
            return u"CRD"_s;
        if (awaitsRights(error))
            return u"role binding"_s;
        for (const ObjectId &coming : error.kind == Error::Kind::Forbidden ? m_comingClasses : QList<ObjectId>()) {
            if (error.message.contains(coming.type.kind) && error.message.contains(coming.name))
                return coming.type.kind;
        }
        const bool isNamespaceComing = m_options.foreseen.contains({namespaceKind, {}, id.namespaceName});
        return error.kind == Error::Kind::NotFound && isNamespaceComing ? u"Namespace"_s : QString();
    }

    Task<Result<DryRunResult>> changeOf(Outgoing object, QJsonObject live, QJsonObject dryRun, StopToken stop)
    {
        const Object stored(object.id.type, live);
        const QStringList losers = losersOf(live, dryRun);
        const bool merges = isMarked(object.json, u"ssa"_s, u"Merge"_s) || isMarked(live, u"ssa"_s, u"Merge"_s);
        const QStringList &overridden = m_options.flags.overriddenManagers;
        const std::optional<Takeover> takeover = merges ? std::nullopt : Takeover::of(live, overridden);
        DryRunResult result{object.id, object.json};
        if (takeover) {
            Step step = m_options.access.step(
                Verb::Patch, object.id,
                takeover->managers.isEmpty()
                    ? u"Marks that older tools left on it are cleared away."_s
                    : u"Flux takes over the fields of %1, so that those which are not in the source go."_s.arg(
                          listed(takeover->managers)));
            step.body = takeover->patch;
            step.precondition = {stored.uid, stored.resourceVersion};
            result.steps.append(step);
            dryRun = co_await withDefaults(object, withoutTakenFields(dryRun, overridden), stop);
        }
        const bool hasDrifted = compared(live) != compared(dryRun);
        result.generation = Object(object.id.type, dryRun).generation;
        if (!takeover && !hasDrifted)
            co_return result;

        Step step =
            applyOf(object, hasDrifted ? u"It differs from the source."_s : u"Only its field managers change."_s);
        if (hasDrifted && !losers.isEmpty())
            step.reason += u" Fields are taken from %1."_s.arg(listed(losers));
        step.precondition.uid = stored.uid;
        // What another Kustomization has applied may come from any Secret.
        const bool isSuspect = m_options.mayHoldOldSecrets || isAnothers(live, object.json);
        describeChange(step, live, dryRun, secrecyOf(object),
                       isSuspect ? std::optional(m_options.vocabulary) : std::nullopt);
        result.steps.append(step);
        result.kind = Kind::Configured;
        co_return result;
    }

    /// Many of the fields that a take-over removes are defaults, which the server puts back at once.
    Task<QJsonObject> withDefaults(Outgoing object, QJsonObject predicted, StopToken stop)
    {
        Step step = applyOf(object, {});
        step.verb = Verb::Update;
        step.body = predicted;
        const Result<WriteReply> reply = co_await m_options.gate->dryRun(step, stop);
        co_return reply ? reply->object : predicted;
    }

    /// Flux deletes on any 422, and only then finds that the manifest is invalid. We ask first: a server that has
    /// nothing else against it answers that the name is taken.
    Task<Result<DryRunResult>> recreationOf(Outgoing object, Object stored, Error objection, StopToken stop)
    {
        Step creation = applyOf(object, {});
        creation.verb = Verb::Create;
        const Result<WriteReply> trial = co_await m_options.gate->dryRun(creation, stop);
        if (!trial && trial.error().reason != u"AlreadyExists" && !trial.error().message.contains(u"already allocated"))
            co_return failure(trial.error());

        const QString cause =
            oneLine(secrecyOf(object).forDisplay(objection.message).section(u": Invalid value"_s, 0, 0), 300);
        Step removal = m_options.access.step(Verb::Delete, object.id,
                                             u"It cannot be changed in place, and force is on. %1"_s.arg(cause));
        removal.precondition.uid = stored.uid;
        co_return DryRunResult{
            object.id, object.json, Kind::Recreated, {applyOf(object, u"It is made again."_s)}, removal};
    }

    DryRunOptions m_options;
    QHash<GroupKind, bool> m_comingKinds; ///< Whether each is namespaced.
    QList<ObjectId> m_comingClasses;
    bool m_isBindingComing = false;
};

} // namespace

Task<Result<QList<DryRunResult>>> dryRunAll(DryRunOptions options, QList<Wanted> objects, StopToken stop)
{
    std::ranges::sort(objects, isAppliedBefore, &Wanted::id);
    QMap<ApplyStage, QList<Wanted>> groups;
    for (const Wanted &object : std::as_const(objects))
        groups[stageOf(object.id.type, {})].append(object);

    DryRunner runner(std::move(options));
    const auto runOne = [&](const Wanted &object) { return runner.run(object, stop); };
    QList<DryRunResult> all;
    for (const QList<Wanted> &group : std::as_const(groups)) {
        const QList<Result<DryRunResult>> results = co_await forEach<Result<DryRunResult>>(group, runOne);
        for (const Result<DryRunResult> &result : results) {
            if (!result)
                co_return failure(result.error());
            if (!result->steps.isEmpty())
                runner.foresee(result->id, result->wanted);
            all.append(*result);
        }
    }
    co_return all;
}

} // namespace Pilothouse::Flux
