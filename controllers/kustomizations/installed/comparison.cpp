#include "controllers/kustomizations/installed/comparison.h"

#include "controllers/kustomizations/apply/cluster/access.h"
#include "controllers/kustomizations/apply/cluster/display.h"

namespace Pilothouse::Flux {
namespace {

RenderedObject comparable(const ObjectId &id, const QJsonObject &object, const Secrecy &secrecy)
{
    RenderedObject side;
    side.id = id;
    side.unmasked = object;
    side.json = secrecy.forDisplay(id.type, object);
    return side;
}

/// A placeholder stands for a value that only the cluster has.
QJsonObject withLiveValuesForPlaceholders(const QJsonObject &object, const QJsonObject &live)
{
    QHash<FieldPath, QJsonValue> known;
    forEachScalar(live, [&known](const FieldPath &path, const QJsonValue &scalar) { known.insert(path, scalar); });
    const auto fill = [&known](const FieldPath &path, const QJsonValue &scalar) {
        const QString text = scalar.toString();
        const bool standsIn =
            isPlaceholder(text) || isPlaceholder(QString::fromLatin1(QByteArray::fromBase64(text.toLatin1())));
        return standsIn ? known.value(path, path.first() == u"stringData" ? QJsonValue(QJsonValue::Undefined) : scalar)
                        : scalar;
    };
    return withScalarsChanged(object, fill).toObject();
}

} // namespace

ReleaseDiff ReleaseDiff::between(const StoredRelease &before, const StoredRelease &after, const ValueOrigins &origins)
{
    Secrecy secrecy = origins.secrecyOf(before);
    const Secrecy later = origins.secrecyOf(after);
    secrecy.fields += later.fields;
    secrecy.values.unite(later.values);

    ReleaseDiff diff;
    const RenderedObject oldValues = comparable({helmReleaseKind, {}, {}}, before.values, secrecy);
    const RenderedObject newValues = comparable({helmReleaseKind, {}, {}}, after.values, secrecy);
    if (const std::optional<ObjectDiff> changed = ObjectDiff::between(&oldValues, &newValues))
        diff.values = changed->fields;

    secrecy.fields.clear();
    QMap<ObjectId, std::pair<QJsonObject, QJsonObject>> sides;
    for (const Manifest &object : before.objects)
        sides[object.id].first = object.json;
    for (const Manifest &object : after.objects)
        sides[object.id].second = object.json;
    for (const auto &[id, side] : sides.asKeyValueRange())
        diff.add(id, side.first, side.second, secrecy);
    return diff;
}

void ReleaseDiff::add(const ObjectId &id, const QJsonObject &before, const QJsonObject &after, const Secrecy &secrecy)
{
    if (before == after)
        return;
    const RenderedObject was = comparable(id, before, secrecy);
    const RenderedObject is = comparable(id, after, secrecy);
    const RenderedObject *earlier = before.isEmpty() ? nullptr : &was;
    if (const std::optional<ObjectDiff> object = ObjectDiff::between(earlier, after.isEmpty() ? nullptr : &is)) {
        objects.append(*object);
        impacts += impactsOf(*object, earlier, {});
    }
}

Task<Result<Reapplied>> Reapplied::of(Session *session, Manifest object, InstalledRelease release, StopToken stop)
{
    const Result<ApiResource> resource = co_await session->cluster().discovery().resolve(object.id.type, stop);
    if (!resource)
        co_return failure(resource.error());
    const QString written = object.json.value(u"metadata")[u"namespace"].toString(release.targetNamespace);
    const ObjectId id{object.id.type, resource->namespaced ? written : QString(), object.id.name};
    const Access access{&session->cluster()};
    const Result<QJsonObject> live =
        co_await lookUp(access, id, object.json.value(u"apiVersion").toString().section(u'/', -1), stop);
    if (!live)
        co_return failure(live.error());

    Step step{.verb = Verb::Apply, .target = id, .reason = {}, .fieldManager = u"helm-controller"_s, .force = true};
    step.body = withLiveValuesForPlaceholders(object.json, *live);
    step.body.remove(u"status");
    addToMetadata(step.body, u"labels"_s, {{u"app.kubernetes.io/managed-by"_s, u"Helm"_s}});
    addToMetadata(step.body, u"annotations"_s,
                  {{u"meta.helm.sh/release-name"_s, release.releaseName},
                   {u"meta.helm.sh/release-namespace"_s, release.targetNamespace}});
    step.after = step.body;
    const Result<WriteReply> reply = co_await session->gate().dryRun(step, stop);
    co_return reply.transform([&](const WriteReply &answer) { return Reapplied{id, *live, answer.object}; });
}

} // namespace Pilothouse::Flux
