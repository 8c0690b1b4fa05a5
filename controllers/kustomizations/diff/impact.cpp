#include "controllers/kustomizations/diff/impact.h"

#include "controllers/kustomizations/kustomize/schemaneed.h"
#include "controllers/kustomizations/survey/report.h"
#include "core/objects/kinds.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

/// By the API server's validation of updates. Each pattern is for the start of a field's path.
bool isImmutable(const QString &field, const RenderedObject &before)
{
    static const QHash<QString, QRegularExpression> patterns = [] {
        const QList<std::pair<QString, QString>> table{
            {u"Deployment DaemonSet ReplicaSet"_s, u"spec.selector"_s},
            {u"StatefulSet"_s, u"spec.(selector|serviceName|podManagementPolicy|volumeClaimTemplates)"_s},
            {u"Job"_s, u"spec.(selector|template|completions|completionMode|podFailurePolicy|successPolicy)"_s},
            {u"Service"_s, u"spec.clusterIPs?"_s},
            {u"PersistentVolumeClaim"_s,
             u"spec.(accessModes|storageClassName|volumeMode|volumeName|selector|dataSource(Ref)?)"_s},
            {u"PersistentVolume"_s, u"spec.(csi|nfs|hostPath|local|iscsi|volumeMode)"_s},
            {u"RoleBinding ClusterRoleBinding"_s, u"roleRef"_s},
            {u"Secret"_s, u"type"_s},
            {u"StorageClass"_s, u"provisioner|parameters|reclaimPolicy|volumeBindingMode"_s},
            {u"PriorityClass"_s, u"value|preemptionPolicy"_s},
            {u"IngressClass"_s, u"spec.controller"_s},
            {u"CustomResourceDefinition"_s, u"spec.(scope|names.kind)"_s},
        };
        QHash<QString, QRegularExpression> byKind;
        for (const auto &[kinds, start] : table) {
            for (const QString &kind : kinds.split(u' '))
                byKind.insert(kind, QRegularExpression(uR"(\A(%1)\b)"_s.arg(start)));
        }
        return byKind;
    }();
    static const QRegularExpression contents(uR"(\A(data|stringData|binaryData|immutable)\b)"_s);
    const GroupKind &type = before.id.type;
    if ((type == configMapKind || type == secretKind) && before.json[u"immutable"].toBool() && field.contains(contents))
        return true;
    return isBuiltIn(type) && patterns.contains(type.kind) && field.contains(patterns.value(type.kind));
}

/// Writing out what the server has filled in anyway changes nothing.
bool onlySpellsOutDefault(const FieldDiff &field)
{
    static const QSet<QString> defaults{u"Opaque"_s,     u"Filesystem"_s, u"OrderedReady"_s,
                                        u"NonIndexed"_s, u"Immediate"_s,  u"Delete"_s};
    const QJsonValue given = field.before.isUndefined() ? field.after : field.before;
    return (field.before.isUndefined() || field.after.isUndefined()) && defaults.contains(given.toString());
}

double bytesIn(const QJsonValue &quantity)
{
    static const QRegularExpression form(uR"(\A([\d.]+)([kKMGTPE]?)(i?)\z)"_s);
    const QRegularExpressionMatch match = form.match(scalarText(quantity));
    const qsizetype power = match.captured(2).isEmpty() ? 0 : u"KMGTPE"_s.indexOf(match.captured(2).toUpper()) + 1;
    return match.captured(1).toDouble() * std::pow(match.captured(3).isEmpty() ? 1000.0 : 1024.0, power);
}

bool shrinksVolume(const FieldDiff &field, const GroupKind &type)
{
    return type == persistentVolumeClaimKind && field.path == u"spec.resources.requests.storage"
           && bytesIn(field.after) > 0 && bytesIn(field.after) < bytesIn(field.before);
}

bool restarts(const ObjectDiff &diff, const RenderedObject &before)
{
    const GroupKind &type = diff.id.type;
    const auto isInTemplate = [](const FieldDiff &field) { return field.path.startsWith(u"spec.template."); };
    return (type == deploymentKind || type == statefulSetKind || type == daemonSetKind)
           && before.json[u"spec"][u"updateStrategy"][u"type"] != "OnDelete"_L1
           && std::ranges::any_of(diff.fields, isInTemplate);
}

int rankOfLoss(const GroupKind &type)
{
    const QList<GroupKind> gravest{persistentVolumeClaimKind, persistentVolumeKind, namespaceKind, crdKind,
                                   statefulSetKind};
    return static_cast<int>(gravest.contains(type) ? gravest.indexOf(type) : gravest.size());
}

QString headingOf(Impact::Kind kind)
{
    constexpr std::array headings{"Will fail to apply, as an immutable field changes", "Will be deleted", "Charts",
                                  "Images", "Will restart"};
    return QString::fromLatin1(headings.at(std::to_underlying(kind)));
}

/// "ghcr.io/a/b: 1.0 → 1.1", if the two are of one repository.
QString imageChange(const QString &before, const QString &after)
{
    static const QRegularExpression version(uR"([:@][^/]*\z)"_s);
    static const QRegularExpression digest(uR"((sha256:[0-9a-f]{7})[0-9a-f]{57})"_s);
    const QString name = QString(before).remove(version);
    const bool isSame = name == QString(after).remove(version) && name != before && name != after;
    QString change = isSame ? u"%1: %2 → %3"_s.arg(name, before.sliced(name.size() + 1), after.sliced(name.size() + 1))
                            : u"%1 → %2"_s.arg(before, after);
    return change.replace(digest, uR"(\1)"_s);
}

QString changeOf(const Impact &impact)
{
    if (impact.kind == Impact::Kind::Image)
        return imageChange(impact.before, impact.after);
    if (impact.kind == Impact::Kind::Chart)
        return u"%1: %2 → %3"_s.arg(impact.subject, impact.before, impact.after);
    return impact.subject;
}

} // namespace

QString Impact::kindName() const
{
    constexpr std::array names{"immutable", "deletion", "chart", "image", "restart"};
    return QString::fromLatin1(names.at(std::to_underlying(kind)));
}

bool Impact::isBefore(const Impact &other) const
{
    const auto rank = [](const Impact &impact) {
        return std::pair(impact.kind, impact.kind == Kind::Deletion ? rankOfLoss(impact.object.type) : 0);
    };
    return rank(*this) < rank(other);
}

bool outlivesItsOwner(const RenderedObject &object)
{
    const QJsonValue metadata = object.json[u"metadata"];
    const auto isDisabled = [&metadata](const QString &key) {
        return metadata[u"annotations"][key] == "disabled"_L1 || metadata[u"labels"][key] == "disabled"_L1;
    };
    return object.isFromCrdFolder || isHelmHook(object)
           || metadata[u"annotations"][u"helm.sh/resource-policy"] == "keep"_L1 || isDisabled(keyPrefix + u"prune"_s)
           || isDisabled(resourceSetKind.group + u"/prune"_s);
}

QList<Impact> impactsOf(const ObjectDiff &diff, const RenderedObject *before, const Applier &applier)
{
    using enum Impact::Kind;
    QList<Impact> impacts;
    if (!before)
        return impacts;
    if (diff.change == Change::Removed && applier.prunes && !outlivesItsOwner(*before))
        impacts.append({Deletion, diff.id});

    static const QRegularExpression imageField(uR"((\A|\.)(image|imageName)\z)"_s);
    QString fixedField;
    for (const FieldDiff &field : diff.fields) {
        // A release's values are told by what its chart makes of them.
        if (field.path.contains(imageField) && field.before.isString() && field.after.isString()
            && !isMakerKind(diff.id.type))
            impacts.append({Image, diff.id, field.path, field.before.toString(), field.after.toString()});
        const bool isFixed =
            (isImmutable(field.path, *before) && !onlySpellsOutDefault(field)) || shrinksVolume(field, diff.id.type);
        if (isFixed && fixedField.isEmpty())
            fixedField = field.path;
    }
    // Helm makes a hook anew each time.
    if (!fixedField.isEmpty() && !isHelmHook(*before)) {
        const QJsonValue annotations = before->json[u"metadata"][u"annotations"];
        const bool isForced = applier.forces
                              || annotations[QString(keyPrefix + u"force"_s)].toString().toLower() == u"enabled"
                              || annotations[QString(resourceSetKind.group + u"/force"_s)] == "enabled"_L1;
        impacts.append(isForced ? Impact{Deletion, diff.id, u"made anew, to change "_s + fixedField}
                                : Impact{Immutable, diff.id, fixedField});
    }
    if (restarts(diff, *before))
        impacts.append({Restart, diff.id});
    return impacts;
}

QList<ImpactLine> summarised(QList<Impact> impacts)
{
    std::ranges::stable_sort(impacts, &Impact::isBefore);
    QList<ImpactLine> lines;
    QHash<QString, qsizetype> lineOfChange;
    for (qsizetype i = 0; i < impacts.size(); ++i) {
        const Impact &impact = impacts[i];
        const bool isFirstOfKind = i == 0 || impacts[i - 1].kind != impact.kind;
        if (isFirstOfKind)
            lineOfChange.clear();
        const QString change = changeOf(impact);
        // Each deletion has a line to itself.
        if (!lineOfChange.contains(change) || impact.kind == Impact::Kind::Deletion) {
            lineOfChange.insert(change, lines.size());
            lines.append({isFirstOfKind ? headingOf(impact.kind) : QString(), change, {}});
        }
        if (QList<ObjectId> &objects = lines[lineOfChange.value(change)].objects; !objects.endsWith(impact.object))
            objects.append(impact.object);
    }
    return lines;
}

} // namespace Pilothouse::Flux
