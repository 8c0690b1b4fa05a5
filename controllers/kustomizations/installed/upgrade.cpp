#include "controllers/kustomizations/installed/upgrade.h"

#include "controllers/kustomizations/apply/cluster/access.h"
#include "controllers/kustomizations/apply/cluster/display.h"
#include "controllers/kustomizations/diff/noise.h"
#include "core/base/text.h"

namespace Pilothouse::Flux {
namespace {

/// Hooks come and go, and Flux applies a chart's crds/ by itself.
QList<RenderedObject> lastingObjectsOf(const Row &release)
{
    QList<RenderedObject> objects = release.objects();
    objects.removeIf([](const RenderedObject &object) { return object.isFromCrdFolder || isHelmHook(object); });
    return objects;
}

/// A server-side apply drops only what that manager has applied before, and Helm 3 never applied.
QJsonObject withoutDropped(QJsonObject applied, const QJsonObject &before, const QJsonObject &after)
{
    for (const FieldChange &change : changedFields(before, after)) {
        if (change.after.isUndefined() && fieldAt(applied, change.path) == change.before)
            setField(applied, change.path, QJsonValue::Undefined);
    }
    return applied;
}

void foldNoise(ReleaseDiff &diff, const StoredRelease &current, const InstalledRelease &next,
               const RandomFields &random)
{
    const Noise noise{{.releaseName = {},
                       .targetNamespace = {},
                       .storageNamespace = {},
                       .version = current.version,
                       .appVersion = current.appVersion},
                      next};
    qsizetype folded = 0;
    qsizetype drawn = 0;
    for (ObjectDiff &object : diff.objects) {
        folded += noise.foldIn(object);
        drawn += object.fields.removeIf([&](const FieldDiff &field) {
            const FieldPath asWritten = FieldPath{u"stringData"_s} + field.keys.mid(1);
            return random.value(object.id).contains(field.keys) || random.value(object.id).contains(asWritten);
        });
    }
    diff.objects.removeIf(
        [](const ObjectDiff &object) { return object.change == Change::Changed && object.fields.isEmpty(); });
    if (folded > 0)
        diff.remarks.append(u"Folded: %1 with the chart's version or a checksum."_s.arg(counted(folded, u"field"_s)));
    if (drawn > 0)
        diff.remarks.append(
            u"The chart draws %1 at random. Each will change, unless the chart looks up the old value."_s.arg(
                counted(drawn, u"field"_s)));
}

} // namespace

Task<ReleaseDiff> previewUpgrade(Session *session, Row next, StoredRelease current, ValueOrigins origins,
                                 StopToken stop)
{
    const InstalledRelease installation = next.installation.value_or(InstalledRelease());
    const QList<RenderedObject> objects = lastingObjectsOf(next);
    const auto reapply = [=](const RenderedObject &object) {
        return Reapplied::of(session, Manifest(object.unmasked), installation, stop);
    };
    const QList<Result<Reapplied>> results = co_await forEach<Result<Reapplied>>(objects, reapply);
    const auto draw = [output = next.output, stop] {
        return output->findRandomFields ? output->findRandomFields(stop) : RandomFields();
    };
    const RandomFields random = (co_await onWorker(draw, stop)).value_or(RandomFields());

    Secrecy secrecy{{}, origins.secrecyOf(current).values};
    secrecy.values.unite(next.output->knownSecrets);
    secrecy.values.add(next.output->copiedSecrets);
    QMap<ObjectId, QJsonObject> earlier;
    for (const Manifest &object : std::as_const(current.objects))
        earlier.insert(object.id, object.json);

    ReleaseDiff diff;
    if (current.version != installation.version && !current.version.isEmpty())
        diff.impacts.append({Impact::Kind::Chart, next.id, current.chart, current.version, installation.version});
    for (qsizetype i = 0; const RenderedObject &object : objects) {
        const Result<Reapplied> &result = results.at(i++);
        const QJsonObject before = earlier.take(object.id);
        secrecy.fields = object.secretFields + differingScalars(object.unmasked, object.json);
        if (!result) {
            Secrecy own = secrecy;
            own.values.add(secrecy.hiddenIn(object.id.type, object.unmasked));
            diff.refusals.append(object.id.text() + u": "_s + own.forDisplay(result.error().message));
        } else if (result->live.isEmpty()) {
            diff.add(result->id, {}, object.unmasked, secrecy);
        } else {
            diff.add(result->id, compared(result->live),
                     compared(withoutDropped(result->applied, before, object.unmasked)), secrecy);
        }
    }
    secrecy.fields.clear();
    for (const auto &[id, json] : earlier.asKeyValueRange()) {
        if (!outlivesItsOwner(wiped(Manifest(json), false)))
            diff.add(id, json, {}, secrecy);
    }
    foldNoise(diff, current, installation, random);
    for (const Warning &warning : std::as_const(next.warnings))
        diff.remarks.append(warning.text());
    co_return diff;
}

} // namespace Pilothouse::Flux
