#include "controllers/kmssecrets/client/identity.h"

#include "controllers/kmssecrets/client/fetcher.h"
#include "controllers/kmssecrets/crypto/mnemonic.h"
#include "controllers/kmssecrets/crypto/nodeid.h"
#include "core/base/text.h"
#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Kms {
namespace {

const QString mnemonicKey = u"mnemonic"_s;
const FieldPath pathAnnotation{u"metadata"_s, u"annotations"_s, u"kms-operator.lux.network/service-path"_s};

FieldPath label(const QString &name)
{
    return {u"metadata"_s, u"labels"_s, name};
}

void recordPath(Step &step, const QString &servicePath)
{
    setField(step.after, pathAnnotation, servicePath);
    setField(step.after, label(componentLabel), mnemonicComponent);
}

Step creation(const ObjectId &secret, const QString &servicePath)
{
    Step step{Verb::Create, secret, u"The service has no mnemonic yet."_s, {}, {{u"type"_s, u"Opaque"_s}}};
    recordPath(step, servicePath);
    setField(step.after, label(u"app.kubernetes.io/name"_s), secret.name);
    setField(step.after, label(managerLabel), operatorName);
    setField(step.after, {u"metadata"_s, u"annotations"_s, u"kms-operator.lux.network/mnemonic-source"_s},
             u"generate"_s);
    const auto make = [](const QDateTime & /*now*/) { return QString::fromLatin1(newMnemonic().toBase64()); };
    step.lateValues = {{{u"data"_s, mnemonicKey}, u"(24 random words)"_s, make}};
    return step;
}

} // namespace

Result<ObjectId> mnemonicOf(const KmsSecret &resource, const Settings &settings)
{
    ObjectId secret = resource.mnemonic;
    QString &home = secret.namespaceName;
    if (home.isEmpty())
        home = settings.mnemonicNamespace.isEmpty() ? resource.id.namespaceName : settings.mnemonicNamespace;
    if (home != resource.id.namespaceName && home != settings.mnemonicNamespace && !settings.allowsOtherNamespaces)
        return failure(Error::Kind::Refused,
                       u"Its mnemonic is in another namespace, which needs --kms-targets anywhere."_s);
    return secret;
}

Task<Identity> gatherIdentity(Cluster &cluster, KmsSecret resource, Settings settings, StopToken stop)
{
    const Result<ObjectId> wanted = mnemonicOf(resource, settings);
    if (!wanted)
        co_return Identity{resource.mnemonic, failure(wanted.error())};
    Identity identity{*wanted};
    const QString home = wanted->namespaceName;

    const Result<QJsonObject> stored = co_await cluster.fetch(identity.secret, stop);
    if (failedWith(stored, Error::Kind::NotFound)) {
        const ObjectId place{namespaceKind, {}, home};
        if (failedWith(co_await cluster.fetch(place, stop), Error::Kind::NotFound))
            identity.nodeId =
                failure(Error::Kind::NotFound, u"The namespace %1, for its mnemonic, does not exist."_s.arg(home));
        else
            identity.step = creation(identity.secret, resource.servicePath);
        co_return identity;
    }
    if (!stored) {
        identity.nodeId = failure(stored.error());
        co_return identity;
    }

    // Another path would be another NodeID, which no authority knows.
    const QString recorded = fieldAt(*stored, pathAnnotation).toString();
    const QString path = recorded.isEmpty() ? resource.servicePath : recorded;
    if (canonicalPath(path) != canonicalPath(resource.servicePath)) {
        identity.remark = u"Its mnemonic keeps the service path %1, and is not changed to %2."_s.arg(
            oneLine(path, 120), oneLine(resource.servicePath, 120));
    }
    const auto derive = [phrase = dataOf(*stored, mnemonicKey).trimmed(), path] { return deriveNodeId(phrase, path); };
    identity.nodeId = (co_await onWorker(derive, stop)).value_or(cancelled());
    if (!identity.nodeId) {
        QString &message = identity.nodeId.error().message;
        message = u"The mnemonic in %1 gives none: %2."_s.arg(identity.secret.path(), message);
    } else if (recorded.isEmpty()) {
        const Object secret(secretKind, *stored);
        Step step{Verb::Update, identity.secret, u"It does not record the service path."_s, *stored, *stored};
        step.precondition = {secret.uid, secret.resourceVersion};
        recordPath(step, resource.servicePath);
        identity.step = step;
    }
    co_return identity;
}

} // namespace Pilothouse::Kms
