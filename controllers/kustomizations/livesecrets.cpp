#include "controllers/kustomizations/livesecrets.h"

#include "controllers/kustomizations/specs/secrets.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {
namespace {

constexpr int maxAncestors = 12;
constexpr qsizetype maxSecretsCompared = 50;
constexpr qsizetype shortestPartOfAWord = 4;
const FieldPath substituteField{u"spec"_s, u"postBuild"_s, u"substitute"_s};

std::optional<ObjectId> makerOf(const QJsonObject &object)
{
    const QJsonValue metadata = object[u"metadata"];
    if (std::optional<ObjectId> manager = managerOf(object))
        return manager;
    const QJsonValue owner = metadata[u"ownerReferences"][0];
    if (!owner.isObject())
        return std::nullopt;
    return ObjectId{typeOf(owner), metadata[u"namespace"].toString(), owner[u"name"].toString()};
}

/// Of it and of its ancestors, which may have substituted one into its spec.
QList<ObjectId> secretInputsOf(const FluxObject &object, const FluxObjects &objects)
{
    QList<ObjectId> secrets;
    const FluxObject *next = &object;
    for (int depth = 0; next && depth < maxAncestors; ++depth) {
        secrets += next->secretInputs;
        next = next->parent ? objects.value(*next->parent).get() : nullptr;
    }
    return secrets;
}

/// Empty unless Flux has got as far as using its variables or values.
QString failureThatMayQuote(const FluxObject &object)
{
    QString messages;
    for (const Condition &condition : object.conditions) {
        const bool isEarly =
            condition.reason == u"DependencyNotReady" || condition.message.startsWith(u"substitute from");
        if (condition.status == Condition::Status::False && !isEarly)
            messages += condition.message;
    }
    return messages;
}

} // namespace

LiveSecrets::LiveSecrets(Cluster &cluster)
    : m_cluster(cluster)
{
}

Task<SecretValues> LiveSecrets::read(ObjectId secret, StopToken stop)
{
    const Result<QJsonObject> json = co_await m_cluster.fetch(secret, stop);
    if (stop.stop_requested())
        co_return SecretValues();
    m_values[secret].add(valuesOf(Manifest(json.value_or(QJsonObject()))).values());
    co_return m_values.value(secret);
}

Task<QStringList> LiveSecrets::fillingSecrets(QJsonObject variables, QList<FluxObject> users, StopToken stop)
{
    QList<ObjectId> secrets;
    for (const FluxObject &user : std::as_const(users)) {
        for (const Product &applied : user.inventory) {
            if (applied.id.type == secretKind && !variables.isEmpty())
                secrets.append(applied.id);
        }
    }
    QStringList contents;
    bool areAllRead = secrets.size() <= maxSecretsCompared;
    for (const ObjectId &id : secrets.mid(0, maxSecretsCompared)) {
        const Result<QJsonObject> secret = co_await m_cluster.fetch(id, stop);
        if (stop.stop_requested())
            co_return QStringList();
        areAllRead = areAllRead && secret;
        contents += valuesOf(Manifest(secret.value_or(QJsonObject()))).values();
    }
    const QString all = contents.join(u'\n');
    QStringList names;
    for (const auto &[name, value] : textMapOf(variables).asKeyValueRange()) {
        const bool isInAWord = value.size() >= shortestPartOfAWord && all.contains(value, Qt::CaseInsensitive);
        if (!areAllRead || isInAWord || SecretValues{value}.areIn(all) || contents.contains(value))
            names.append(name);
    }
    co_return names;
}

Task<Secrecy> LiveSecrets::secrecyFrom(Manifest manifest, bool isShown, StopToken stop)
{
    Secrecy secrecy;
    const FluxObject applier(manifest.id.type, manifest.json);
    for (const ObjectId &secret : applier.secretInputs)
        secrecy.values.unite(co_await read(secret, stop));

    const QJsonObject variables = fieldAt(manifest.json, substituteField).toObject();
    const QList<FluxObject> users{applier};
    // Until Flux has applied this spec, any of them may be meant for a Secret.
    const bool isUnknown = isShown && applier.observedGeneration != applier.generation;
    QStringList names = variables.keys();
    if (!isUnknown)
        names = co_await fillingSecrets(variables, users, stop);
    for (const QString &name : std::as_const(names)) {
        if (isShown)
            secrecy.fields.append(substituteField + FieldPath{name});
        if (!isUnknown)
            secrecy.values.add(variables[name].toString());
    }
    co_return secrecy;
}

Task<Secrecy> LiveSecrets::secrecyOf(QJsonObject object, FluxObjects known, StopToken stop)
{
    Secrecy secrecy;
    const Manifest subject(object);
    if (subject.id.type == configMapKind) {
        QList<FluxObject> users;
        for (const auto &user : std::as_const(known)) {
            if (std::ranges::contains(user->substituteFrom, subject.id, &VariableSource::id))
                users.append(*user);
        }
        const QStringList names = co_await fillingSecrets(object.value(u"data").toObject(), users, stop);
        for (const QString &name : names)
            secrecy.fields.append({u"data"_s, name});
    }

    QSet<ObjectId> seen;
    for (Manifest link = subject; !link.json.isEmpty() && seen.size() < maxAncestors && !stop.stop_requested();) {
        seen.insert(link.id);
        if (link.id.type == kustomizationKind || link.id.type == helmReleaseKind) {
            const Secrecy added = co_await secrecyFrom(link, link.id == subject.id, stop);
            secrecy.fields += added.fields;
            secrecy.values.unite(added.values);
        }
        const std::optional<ObjectId> maker = makerOf(link.json);
        if (!maker || seen.contains(*maker) || stop.stop_requested())
            break;
        link = Manifest((co_await m_cluster.fetch(*maker, stop)).value_or(QJsonObject()));
    }
    co_return secrecy;
}

Task<QHash<ObjectId, SecretValues>> LiveSecrets::quotedBy(FluxObjects objects, StopToken stop)
{
    QHash<ObjectId, QList<ObjectId>> inputs;
    QHash<ObjectId, QString> failures;
    QSet<ObjectId> due;
    for (const auto &object : std::as_const(objects)) {
        const QString failure = failureThatMayQuote(*object);
        if (failure.isEmpty())
            continue;
        failures.insert(object->id, failure);
        const QList<ObjectId> secrets = *inputs.insert(object->id, secretInputsOf(*object, objects));
        if (m_seenFailures.value(object->id) != failure)
            due.unite({secrets.cbegin(), secrets.cend()});
    }
    m_seenFailures = failures;

    std::vector<Task<SecretValues>> reads;
    for (const ObjectId &secret : std::as_const(due))
        reads.push_back(read(secret, stop));
    for (Task<SecretValues> &reading : reads)
        co_await reading;

    QHash<ObjectId, SecretValues> quoted;
    for (const auto &[id, secrets] : inputs.asKeyValueRange()) {
        for (const ObjectId &secret : stop.stop_requested() ? QList<ObjectId>() : secrets)
            quoted[id].unite(m_values.value(secret));
    }
    co_return quoted;
}

} // namespace Pilothouse::Flux
