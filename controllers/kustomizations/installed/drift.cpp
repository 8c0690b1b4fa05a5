#include "controllers/kustomizations/installed/drift.h"

#include "controllers/kustomizations/apply/cluster/access.h"
#include "controllers/kustomizations/apply/cluster/display.h"
#include "core/objects/managedfields.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

bool isExempt(const QJsonObject &object)
{
    const QString key = helmReleaseKind.group + u"/driftDetection"_s;
    const QJsonValue metadata = object[u"metadata"];
    return metadata[u"labels"][key] == "disabled"_L1 || metadata[u"annotations"][key] == "disabled"_L1;
}

/// Only terms of equality, and bare keys.
bool isSelectedBy(const QString &selector, const QJsonValue &entries)
{
    return std::ranges::all_of(selector.split(u',', Qt::SkipEmptyParts), [&entries](const QString &term) {
        const QJsonValue value = entries[term.section(u'=', 0, 0).trimmed()];
        return term.contains(u'=') ? value == term.section(u'=', -1).trimmed() : value.isString();
    });
}

bool isTargetOf(const QJsonValue &rule, const ObjectId &id, const QJsonObject &object)
{
    const QJsonValue target = rule[u"target"];
    const TextMap actual{{u"group"_s, id.type.group},
                         {u"version"_s, object[u"apiVersion"].toString().section(u'/', -1)},
                         {u"kind"_s, id.type.kind},
                         {u"namespace"_s, id.namespaceName},
                         {u"name"_s, id.name}};
    for (const auto &[key, text] : actual.asKeyValueRange()) {
        const QString pattern = target[key].toString();
        if (!pattern.isEmpty() && !text.contains(QRegularExpression(QRegularExpression::anchoredPattern(pattern))))
            return false;
    }
    const QJsonValue metadata = object[u"metadata"];
    return isSelectedBy(target[u"labelSelector"].toString(), metadata[u"labels"])
           && isSelectedBy(target[u"annotationSelector"].toString(), metadata[u"annotations"]);
}

QList<FieldPath> ignoredIn(const Manifest &release, const ObjectId &id, const QJsonObject &object)
{
    QList<FieldPath> paths;
    for (const QJsonValue rule : release.json[u"spec"][u"driftDetection"][u"ignore"].toArray()) {
        for (const QString &pointer : isTargetOf(rule, id, object) ? stringsOf(rule[u"paths"]) : QStringList())
            paths.append(
                pointer.split(u'/').sliced(1).replaceInStrings(u"~1"_s, u"/"_s).replaceInStrings(u"~0"_s, u"~"_s));
    }
    return paths;
}

DriftedField withItsWriter(const FieldDiff &field, const QJsonObject &live)
{
    const FieldOwner writer = field.after.isUndefined() ? FieldOwner() : ownersOfField(live, field.keys).value(0);
    return {field, writer.manager, writer.time};
}

std::optional<DriftedObject> driftOf(const Reapplied &object, const Manifest &release, const Secrecy &secrecy)
{
    const QList<FieldPath> ignored = ignoredIn(release, object.id, object.applied);
    if (isExempt(object.applied) || isExempt(object.live) || ignored.contains(FieldPath()))
        return std::nullopt;
    if (object.live.isEmpty())
        return DriftedObject{object.id, true};

    ReleaseDiff diff;
    diff.add(object.id, compared(object.applied), compared(object.live), secrecy);
    DriftedObject drifted{object.id};
    for (const ObjectDiff &changed : std::as_const(diff.objects)) {
        for (const FieldDiff &field : changed.fields) {
            const auto covers = [&field](const FieldPath &path) { return field.keys.mid(0, path.size()) == path; };
            if (std::ranges::none_of(ignored, covers))
                drifted.fields.append(withItsWriter(field, object.live));
        }
    }
    return drifted.fields.isEmpty() ? std::nullopt : std::optional(drifted);
}

} // namespace

Task<Drift> Drift::of(Session *session, Manifest release, StoredRelease revision, ValueOrigins origins, StopToken stop)
{
    const InstalledRelease installed{revision.releaseName, revision.targetNamespace, {}};
    const auto reapply = [=](const Manifest &object) { return Reapplied::of(session, object, installed, stop); };
    const QList<Result<Reapplied>> results = co_await forEach<Result<Reapplied>>(revision.objects, reapply);

    const Secrecy secrecy{{}, origins.secrecyOf(revision).values};
    Drift drift;
    for (qsizetype i = 0; i < results.size(); ++i) {
        if (!results[i])
            drift.unchecked.append(revision.objects.at(i).id.text() + u": "_s
                                   + secrecy.forDisplay(results[i].error().message));
        else if (const std::optional<DriftedObject> drifted = driftOf(*results[i], release, secrecy))
            drift.objects.append(*drifted);
    }
    co_return drift;
}

} // namespace Pilothouse::Flux
