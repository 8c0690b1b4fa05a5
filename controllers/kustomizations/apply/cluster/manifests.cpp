#include "controllers/kustomizations/apply/cluster/manifests.h"

#include "core/objects/fields.h"
#include "core/objects/kinds.h"

#include <QJsonArray>
#include <QSslCertificate>

namespace Pilothouse::Flux {
namespace {

qsizetype rankOf(const QString &kind)
{
    static const QStringList first =
        u"CustomResourceDefinition Namespace ClusterRole ClusterClass RuntimeClass PriorityClass StorageClass "
        "VolumeSnapshotClass IngressClass GatewayClass ClusterRoleBinding ResourceQuota ServiceAccount Role "
        "RoleBinding ConfigMap Secret Service LimitRange Deployment StatefulSet CronJob PodDisruptionBudget"_s.split(
            u' ');
    static const QStringList last{u"MutatingWebhookConfiguration"_s, u"ValidatingWebhookConfiguration"_s};
    return first.contains(kind) ? first.indexOf(kind) : first.size() + 1 + last.indexOf(kind);
}

void changeEach(QJsonObject &object, const FieldPath &list, const std::function<void(QJsonObject &)> &change)
{
    QJsonArray items = fieldAt(object, list).toArray();
    for (QJsonValueRef item : items) {
        QJsonObject changed = item.toObject();
        change(changed);
        item = item.isObject() || item.isNull() ? changed : QJsonValue(item);
    }
    if (!items.isEmpty())
        setField(object, list, items);
}

/// The protocol is half of a port's key in a server-side apply.
void defaultProtocols(QJsonObject &object, const GroupKind &type)
{
    static const QString inTemplate = u"spec.template.spec"_s;
    static const QHash<GroupKind, QString> podSpecs{{podKind, u"spec"_s},
                                                    {deploymentKind, inTemplate},
                                                    {statefulSetKind, inTemplate},
                                                    {daemonSetKind, inTemplate},
                                                    {replicaSetKind, inTemplate},
                                                    {jobKind, inTemplate},
                                                    {cronJobKind, u"spec.jobTemplate."_s + inTemplate}};
    const auto defaultProtocol = [](QJsonObject &port) {
        if (scalarText(port.value(u"protocol")).isEmpty())
            port[u"protocol"] = u"TCP"_s;
    };
    const auto inContainer = [&](QJsonObject &container) { changeEach(container, {u"ports"_s}, defaultProtocol); };
    if (type == serviceKind)
        changeEach(object, {u"spec"_s, u"ports"_s}, defaultProtocol);
    if (podSpecs.contains(type))
        changeEach(object, podSpecs.value(type).split(u'.') << u"containers"_s, inContainer);
}

} // namespace

ApplyStage stageOf(const GroupKind &type, const QList<GroupKind> &earlyKinds)
{
    if (type == crdKind || type == namespaceKind || type == GroupKind{u"rbac.authorization.k8s.io"_s, u"ClusterRole"_s})
        return ApplyStage::Definitions;
    if (type.kind.endsWith(u"Class"))
        return ApplyStage::Classes;
    return earlyKinds.contains(type) ? ApplyStage::Early : ApplyStage::Rest;
}

bool isAppliedBefore(const ObjectId &left, const ObjectId &right)
{
    return left.type == right.type
               ? left < right
               : std::pair(rankOf(left.type.kind), left) < std::pair(rankOf(right.type.kind), right);
}

QJsonObject prepared(const Manifest &manifest)
{
    QJsonObject object = manifest.json;
    const GroupKind &type = manifest.id.type;
    // What an export from a cluster leaves in a file.
    for (const QString &key : {u"creationTimestamp"_s, u"managedFields"_s})
        setField(object, {u"metadata"_s, key}, QJsonValue::Undefined);
    if (type != crdKind)
        object.remove(u"status");
    if (type == secretKind) {
        const QJsonObject plain = object.take(u"stringData").toObject();
        for (auto entry = plain.begin(); entry != plain.end(); ++entry) {
            const QByteArray value = scalarText(entry.value()).toUtf8();
            setField(object, {u"data"_s, entry.key()}, QString::fromLatin1(value.toBase64()));
        }
    }
    const FieldPath bundle{u"spec"_s, u"conversion"_s, u"webhook"_s, u"clientConfig"_s, u"caBundle"_s};
    if (const QJsonValue pem = fieldAt(object, bundle); type == crdKind && !pem.isUndefined()) {
        if (QSslCertificate::fromData(QByteArray::fromBase64(pem.toString().toLatin1())).isEmpty())
            setField(object, bundle, QJsonValue::Undefined);
    }
    defaultProtocols(object, type);
    return object;
}

QString versionOf(const QJsonObject &object)
{
    return object[u"apiVersion"].toString().section(u'/', -1);
}

GroupKind typeDefinedBy(const QJsonObject &definition)
{
    return {definition[u"spec"][u"group"].toString(), definition[u"spec"][u"names"][u"kind"].toString()};
}

bool servesAnyVersion(const QJsonObject &definition)
{
    const QJsonArray versions = definition[u"spec"][u"versions"].toArray();
    const auto isServed = [](const QJsonValue &version) { return version[u"served"].toBool(); };
    return std::any_of(versions.begin(), versions.end(), isServed);
}

} // namespace Pilothouse::Flux
