#include "controllers/kmssecrets/planning/targets.h"

#include "controllers/kmssecrets/planning/takeover.h"
#include "controllers/kmssecrets/template/template.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Kms {
namespace {

const QString dataKey = u"data"_s;
const FieldPath versionAnnotation{u"metadata"_s, u"annotations"_s, versionKey};

QString nameOf(const Target &target)
{
    return target.id.type.kind + u' ' + target.id.path();
}

/// We write with the user's rights, so whoever may write a KMSSecret must not be able to aim them at just anything.
std::optional<Stop> objectionTo(const Target &target, const KmsSecret &resource, const QJsonObject &live,
                                const ObjectId &mnemonic, const Settings &settings)
{
    const auto because = [&target](const QString &fault, Error::Kind kind = Error::Kind::Failed) {
        return Stop::by(Stop::Step::Targets, {kind, u"%1 %2."_s.arg(nameOf(target), fault)});
    };
    const bool isElsewhere = target.id.namespaceName != resource.id.namespaceName;
    if (isElsewhere && target.isOwned)
        return because(u"is in another namespace, where it cannot have this owner"_s);
    if (isElsewhere && !settings.allowsOtherNamespaces)
        return because(u"is in another namespace, which needs --kms-targets anywhere"_s, Error::Kind::Refused);
    if (std::ranges::count(resource.targets, target.id, &Target::id) > 1)
        return because(u"is named twice"_s);
    const QJsonValue labels = live[u"metadata"][u"labels"];
    const bool isTheOperators = labels[componentLabel] == mnemonicComponent || labels[managerLabel] == operatorName;
    // Targets inherit labels, so the operator's own are those that have no version.
    if (target.id == resource.credentials || target.id == resource.authority || target.id == mnemonic
        || (isTheOperators && fieldAt(live, versionAnnotation).isUndefined()))
        return because(u"holds credentials, a mnemonic or an authority, and is never overwritten"_s);
    for (const QJsonValue owner : live[u"metadata"][u"ownerReferences"].toArray()) {
        if (owner[u"controller"].toBool() && owner[u"uid"] != resource.uid)
            return because(u"is controlled by %1 %2"_s.arg(owner[u"kind"].toString(), owner[u"name"].toString()));
    }
    return std::nullopt;
}

Result<QJsonObject> dataFor(const Target &target, const Values &values, const QString &secretsPath)
{
    QMap<QString, QByteArray> fetched;
    for (const auto &[name, value] : values)
        fetched.insert(name, value);
    QMap<QString, QByteArray> entries = target.includesAll ? fetched : QMap<QString, QByteArray>();
    for (const auto &[key, text] : target.templates.asKeyValueRange()) {
        const QString name = u"The template %1 of %2"_s.arg(oneLine(key, 80), nameOf(target));
        if (!isDataKey(key))
            return failure(Error::Kind::BadInput, name + u" needs a name of letters, digits, - . and _."_s);
        const Result<QByteArray> rendered = Template::render(text.toUtf8(), fetched, secretsPath);
        if (!rendered)
            return failure(rendered.error().kind, u"%1, %2."_s.arg(name, rendered.error().message));
        entries.insert(key, *rendered);
    }
    if (entries.isEmpty())
        return failure(Error::Kind::BadInput,
                       u"The template of %1 has neither data nor includeAllSecrets."_s.arg(nameOf(target)));

    QJsonObject data;
    for (const auto &[key, value] : entries.asKeyValueRange()) {
        if (target.id.type == configMapKind && !value.isValidUtf8())
            return failure(Error::Kind::BadInput, u"%1 is not UTF-8, so %2 cannot hold it."_s.arg(key, nameOf(target)));
        // The space keeps Qt from dropping a leading byte-order mark.
        data[key] = target.id.type == secretKind ? QString::fromLatin1(value.toBase64())
                                                 : QString::fromUtf8(' ' + value).sliced(1);
    }
    return data;
}

QJsonObject newObject(const Target &target, const KmsSecret &resource)
{
    QJsonObject metadata{{u"annotations"_s, resource.annotations}};
    if (!resource.labels.isEmpty())
        metadata[u"labels"] = resource.labels;
    if (target.isOwned) {
        metadata[u"ownerReferences"] = QJsonArray{QJsonObject{{u"apiVersion"_s, apiVersion},
                                                              {u"kind"_s, kmsSecretKind.kind},
                                                              {u"name"_s, resource.id.name},
                                                              {u"uid"_s, resource.uid},
                                                              {u"controller"_s, true},
                                                              {u"blockOwnerDeletion"_s, true}}};
    }
    QJsonObject object{{u"metadata"_s, metadata}};
    if (target.id.type == secretKind)
        object[u"type"] = target.secretType.isEmpty() ? u"Opaque"_s : target.secretType;
    return object;
}

QString reasonFor(const QJsonObject &before, const QJsonObject &after)
{
    QMap<QString, QStringList> keys;
    for (const FieldChange &change : changedFields(before, after)) {
        const QString verb = change.after.isUndefined() ? u"removes"_s : u"changes"_s;
        keys[change.before.isUndefined() ? u"adds"_s : verb].append(change.path.first());
    }
    QStringList clauses;
    for (const auto &[verb, names] : keys.asKeyValueRange())
        clauses.append(verb + u' ' + listed(names, 8));
    return clauses.isEmpty() ? u"Its version is out of date."_s : u"It %1."_s.arg(clauses.join(u"; "));
}

} // namespace

Secrecy secrecyOfTarget()
{
    return {.fields = {{dataKey}, versionAnnotation}};
}

TargetWrites planTargets(const KmsSecret &resource, const Values &values, const LiveTargets &live,
                         const ObjectId &mnemonic, const Settings &settings)
{
    const QString version = versionOf(values, resource.scope.path);
    TargetWrites writes;
    for (const Target &target : resource.targets) {
        const QJsonObject stored = live.value(target.id);
        if (const std::optional<Stop> objection = objectionTo(target, resource, stored, mnemonic, settings))
            return {.stop = objection};
        const Result<QJsonObject> data = dataFor(target, values, resource.scope.path);
        if (!data)
            return {.stop = Stop::by(Stop::Step::Templates, data.error())};

        const Object current(target.id.type, stored);
        Step step{stored.isEmpty() ? Verb::Create : Verb::Update, target.id,
                  reasonFor(stored[dataKey].toObject(), *data), stored,
                  stored.isEmpty() ? newObject(target, resource) : stored};
        step.after[dataKey] = *data;
        setField(step.after, versionAnnotation, version);
        step.precondition = {current.uid, current.resourceVersion};
        // The version gives the values' length and checksum away.
        step.secrecy = secrecyOfTarget();
        if (stored[u"immutable"].toBool() && step.after[dataKey] != stored[dataKey])
            return {.stop = Stop::at(Stop::Step::Targets, u"%1 differs, and is immutable."_s.arg(nameOf(target)))};
        if (const std::optional<Takeover> takeover = Takeover::of(stored, *data, resource)) {
            step.loss = takeover->loss();
            writes.takeovers.append(
                u"%1 %2 was written by %3. Taking it over loses what is in %4, so automatic mode leaves it."_s.arg(
                    target.id.type.kind, target.id.name, takeover->author, step.loss));
        }
        if (step.after != step.before)
            writes.steps.append(step);
    }
    return writes;
}

} // namespace Pilothouse::Kms
