#include "controllers/kustomizations/apply/rendering/history.h"

#include "controllers/kustomizations/apply/cluster/spec.h"
#include "controllers/kustomizations/kustomize/kustomize.h"
#include "controllers/kustomizations/source/digest.h"

namespace Pilothouse::Flux {
namespace {

constexpr qsizetype maxEntries = 5;

QJsonObject withoutOwnerLabels(QJsonObject object)
{
    const FieldPath path{u"metadata"_s, u"labels"_s};
    QJsonObject labels = fieldAt(object, path).toObject();
    labels.remove(keyPrefix + u"name"_s);
    labels.remove(keyPrefix + u"namespace"_s);
    setField(object, path, labels.isEmpty() ? QJsonValue(QJsonValue::Undefined) : labels);
    return object;
}

/// Only kustomize lays YAML out as Flux does, down to where a long line folds.
Result<QByteArray> printedByKustomize(QByteArray documents, const BuildOptions &options, const StopToken &stop)
{
    // It would drop the annotations of buildMetadata, so they pass under names of the same length and order.
    const QByteArray known = "config.kubernetes.io/";
    const QByteArray disguise = "config.kubernetes.iq/";
    SourceTree tree;
    tree.addFile(u"objects.yaml"_s, fileHolding(documents.replace(known, disguise), {}));
    tree.addFile(u"kustomization.yaml"_s, fileHolding("{resources: [objects.yaml], sortOptions: {order: fifo}}", {}));
    const auto build = [&](const BuildFile &top) {
        Inputs inputs = Inputs::of(top, tree);
        inputs.holdsSecrets = true;
        return runKustomize(inputs, Schema::Empty, options, stop);
    };
    return BuildFile::read(tree, {}).and_then(build).transform(
        [&](QByteArray text) { return QByteArray(text.replace(disguise, known)); });
}

} // namespace

QJsonArray withEntry(const QJsonArray &history, const HistoryEntry &pass)
{
    QJsonObject entry{{u"digest"_s, pass.digest},
                      {u"lastReconciledStatus"_s, pass.outcome},
                      {u"firstReconciled"_s, timeText(pass.ended)}};
    QJsonArray result;
    for (const QJsonValue other : history) {
        if (other[u"digest"] == pass.digest && other[u"lastReconciledStatus"] == pass.outcome)
            entry = other.toObject();
        else if (result.size() < maxEntries - 1)
            result.append(other);
    }
    QJsonObject metadata{{u"revision"_s, pass.revision}};
    if (!pass.originRevision.isEmpty())
        metadata[u"originRevision"] = pass.originRevision;
    entry[u"metadata"] = metadata;
    entry[u"lastReconciled"] = timeText(pass.ended);
    entry[u"lastReconciledDuration"] = goDurationText(pass.ended - pass.began);
    entry[u"totalReconciliations"] = entry.value(u"totalReconciliations").toInteger() + 1;
    result.prepend(entry);
    return result;
}

bool hasHistory(const QJsonObject &definition)
{
    const QJsonArray versions = definition[u"spec"][u"versions"].toArray();
    return std::any_of(versions.begin(), versions.end(), [](const QJsonValue &version) {
        const QJsonValue status = version[u"schema"][u"openAPIV3Schema"][u"properties"][u"status"];
        return version[u"storage"].toBool() && status[u"properties"][u"history"].isObject();
    });
}

Result<QString> historyDigestOf(Builder &builder, Job job, const StopToken &stop)
{
    Kustomization bare = *job.kustomization;
    bare.commonLabels.clear();
    bare.commonAnnotations.clear();
    job.kustomization = std::make_shared<Kustomization>(bare);
    Output output{.failure = cancelled().error()};
    builder.render({job}, [&output](qsizetype, Output built) { output = std::move(built); }, stop);
    if (output.failure)
        return std::unexpected(*output.failure);

    QByteArrayList documents;
    for (const RenderedObject &object : std::as_const(output.objects))
        documents.append(compactJson(withoutOwnerLabels(object.json)));
    const Result<QByteArray> text =
        documents.isEmpty() ? QByteArray() : printedByKustomize(documents.join("\n---\n"), builder.options(), stop);
    return text.transform(
        [](const QByteArray &yaml) { return QString(u"sha256:"_s + QString::fromLatin1(digestOf(yaml).toHex())); });
}

} // namespace Pilothouse::Flux
