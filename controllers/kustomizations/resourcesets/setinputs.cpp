#include "controllers/kustomizations/resourcesets/setinputs.h"

#include "controllers/kustomizations/objects/fluxobject.h"
#include "controllers/kustomizations/specs/kustomization.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

constexpr qsizetype maxPermutations = 10'000;

/// The inputs of the set itself, or of one provider.
struct Contribution
{
    QString name;
    QList<QJsonObject> inputs;
};

/// The operator's ids are Adler-32 sums.
QString idOf(const QString &text)
{
    constexpr quint32 modulus = 65'521;
    quint32 low = 1;
    quint32 high = 0;
    for (const char byte : text.toUtf8()) {
        low = (low + static_cast<uchar>(byte)) % modulus;
        high = (high + low) % modulus;
    }
    return QString::number((high << 16) | low);
}

bool selects(const QJsonValue &selector, const TextMap &labels)
{
    for (const auto &[key, value] : textMapOf(selector[u"matchLabels"]).asKeyValueRange()) {
        if (!labels.contains(key) || labels.value(key) != value)
            return false;
    }
    const QJsonArray expressions = selector[u"matchExpressions"].toArray();
    return std::all_of(expressions.begin(), expressions.end(), [&labels](const QJsonValue &expression) {
        const QString key = expression[u"key"].toString();
        const QString operation = expression[u"operator"].toString();
        const bool isMet =
            labels.contains(key)
            && (!operation.endsWith(u"In") || stringsOf(expression[u"values"]).contains(labels.value(key)));
        return isMet != operation.contains(u"Not");
    });
}

Contribution contributionOf(const Manifest &object, const QJsonArray &inputs)
{
    const QJsonObject provider{{u"apiVersion"_s, object.json[u"apiVersion"]},
                               {u"kind"_s, object.id.type.kind},
                               {u"name"_s, object.id.name},
                               {u"namespace"_s, object.id.namespaceName}};
    Contribution contribution{object.id.name, {}};
    for (const QJsonValue input : inputs)
        contribution.inputs.emplaceBack(input.toObject()).insert(u"provider", provider);
    return contribution;
}

/// No value if only a cluster can tell.
std::optional<QJsonArray> exportedBy(const Manifest &provider)
{
    if (const QJsonValue status = provider.json[u"status"]; status.isObject())
        return status[u"exportedInputs"].toArray();
    if (provider.json[u"spec"][u"type"] != "Static"_L1)
        return std::nullopt;
    QJsonObject input = provider.json[u"spec"][u"defaultValues"].toObject();
    // A cluster takes it from the UID.
    input[u"id"] = idOf(provider.id.path());
    return QJsonArray{input};
}

QString keyForTemplates(const QString &name)
{
    static const QRegularExpression separators(u"[^a-z0-9]+"_s);
    return name.toLower().split(separators, Qt::SkipEmptyParts).join(u'_');
}

Result<QList<QJsonObject>> permuted(QList<Contribution> contributions, bool keepsEmpty)
{
    if (!keepsEmpty)
        contributions.removeIf([](const Contribution &contribution) { return contribution.inputs.isEmpty(); });
    QList<std::pair<QJsonObject, QStringList>> choices(contributions.isEmpty() ? 0 : 1);
    for (const Contribution &contribution : std::as_const(contributions)) {
        if (choices.size() * contribution.inputs.size() > maxPermutations)
            return failure(Error::Kind::Failed, u"Its inputs have more than %L1 permutations."_s.arg(maxPermutations));
        const QString key = keyForTemplates(contribution.name);
        for (const auto &[input, idParts] : std::exchange(choices, {})) {
            for (qsizetype index = 0; index < contribution.inputs.size(); ++index) {
                choices.append({input, idParts + QStringList{u"%1=%2"_s.arg(key).arg(index)}});
                choices.last().first.insert(key, contribution.inputs[index]);
            }
        }
    }
    QList<QJsonObject> inputs;
    for (const auto &[input, idParts] : std::as_const(choices))
        inputs.emplaceBack(input).insert(u"id", idOf(idParts.join(u'/')));
    return inputs;
}

} // namespace

bool takesInputsFrom(const Manifest &set, const Manifest &provider)
{
    const QJsonArray references = set.json[u"spec"][u"inputsFrom"].toArray();
    const auto names = [&provider](const QJsonValue &reference) {
        return reference[u"name"] == provider.id.name
               || (reference[u"selector"].isObject()
                   && selects(reference[u"selector"], textMapOf(provider.json[u"metadata"][u"labels"])));
    };
    return provider.id.type == inputProviderKind && provider.id.namespaceName == set.id.namespaceName
           && std::any_of(references.begin(), references.end(), names);
}

Result<SetInputs> SetInputs::of(const Manifest &set, const QList<Manifest> &providers)
{
    const QJsonValue spec = set.json[u"spec"];
    const auto nameOf = [](const Manifest &provider) { return provider.id.name; };
    for (int index = 0; const QJsonValue reference : spec[u"inputsFrom"].toArray()) {
        const QString name = reference[u"name"].toString();
        const Location place = set.origin.of(u"spec.inputsFrom[%1]"_s.arg(index++));
        if (!name.isEmpty() && !std::ranges::contains(providers, name, nameOf))
            return failureAt(u"Its %1 %2 is not in the checkout."_s.arg(inputProviderKind.kind, name), place);
    }

    SetInputs result;
    QList<Contribution> contributions{contributionOf(set, spec[u"inputs"].toArray())};
    bool areAllKnown = true;
    for (const Manifest &provider : providers) {
        const std::optional<QJsonArray> exported = exportedBy(provider);
        contributions.append(contributionOf(provider, exported.value_or(QJsonArray())));
        areAllKnown = areAllKnown && exported;
        if (!exported) {
            const QString message =
                u"Only a cluster knows the inputs from %1, so nothing is rendered for them. Supply it, with its status, by --cluster-objects."_s;
            result.warnings.append({message.arg(provider.id.name), set.origin.of(u"spec.inputsFrom"_s)});
        }
    }
    if (const QJsonValue strategy = spec[u"inputStrategy"]; strategy[u"name"] == "Permute"_L1) {
        const auto inputs = permuted(contributions, strategy[u"includeEmptyProviders"].toBool() || !areAllKnown);
        if (!inputs)
            return failureAt(inputs.error().message, set.origin.of(u"spec.inputStrategy"_s));
        result.all = *inputs;
    } else {
        for (const Contribution &contribution : std::as_const(contributions))
            result.all += contribution.inputs;
    }
    if (result.all.isEmpty() && spec[u"inputsFrom"].toArray().isEmpty())
        result.all.emplaceBack();
    return result;
}

} // namespace Pilothouse::Flux
