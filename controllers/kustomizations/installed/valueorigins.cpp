#include "controllers/kustomizations/installed/valueorigins.h"

#include "core/objects/kinds.h"

namespace Pilothouse::Flux {
namespace {

ValuePath valuePathOf(const FieldPath &path)
{
    return {path.cbegin(), path.cend()};
}

QList<FieldPath> leavesOf(const QJsonObject &values)
{
    QList<FieldPath> paths;
    for (const FieldChange &leaf : changedFields({}, values))
        paths.append(leaf.path);
    return paths;
}

} // namespace

Task<ValueOrigins> ValueOrigins::of(Session *session, Manifest release, StopToken stop)
{
    const HelmRelease spec(RenderedObject{release});
    ValueOrigins origins;
    for (const ValuesReference &reference : spec.valuesFrom) {
        const Result<QJsonObject> object = co_await session->cluster().fetch(reference.id, stop);
        origins.m_inputs.append(object ? ValuesInput{RenderedObject{Manifest(*object)}} : ValuesInput());
        origins.m_readsSecrets = origins.m_readsSecrets || reference.id.type == secretKind;
    }
    QList<ValuesInput> lenient = origins.m_inputs;
    for (ValuesInput &input : lenient)
        input.promisedBy = release.id.name;
    origins.m_values = Values::of(spec, lenient).value_or(Values());
    origins.m_known = (co_await session->secrecyOf(release.id, stop)).values;
    origins.m_known.add(origins.m_values.secretTexts);
    co_return origins;
}

/// It goes by the path, since an older revision has what the Secret held then.
bool ValueOrigins::isSecret(const FieldPath &path) const
{
    const std::optional<Values::Source> source = m_values.sourceOf(valuePathOf(path));
    if (!source)
        return m_readsSecrets;
    const QJsonObject today{{u"value"_s, fieldAt(m_values.merged, path)}};
    return source->isSecret || !fieldsHolding(today, m_known).isEmpty();
}

Secrecy ValueOrigins::secrecyOf(const StoredRelease &revision) const
{
    Secrecy secrecy{leavesOf(revision.values)};
    secrecy.fields.removeIf([this](const FieldPath &path) { return !isSecret(path); });
    QStringList hidden = secrecy.hiddenIn(helmReleaseKind, revision.values);
    SecretValues made;
    for (const Manifest &object : revision.objects)
        made.add(plainSecretsOf(object));
    // What ends in a Secret is secret where it comes from.
    for (const FieldPath &path : leavesOf(revision.values)) {
        if (const QString text = fieldAt(revision.values, path).toString(); made.maskedIn(text) == maskText)
            secrecy.fields.append(path);
    }
    secrecy.values = m_known;
    secrecy.values.add(hidden);
    secrecy.values.unite(made.unmistakable());
    return secrecy;
}

QList<ValueInForce> ValueOrigins::describe(const StoredRelease &revision) const
{
    const QJsonObject shown = secrecyOf(revision).forDisplay(helmReleaseKind, revision.values);
    QList<ValueInForce> values;
    for (const FieldPath &path : leavesOf(revision.values)) {
        const bool isCurrent = fieldAt(m_values.merged, path) == fieldAt(revision.values, path);
        const Values::Source source = m_values.sourceOf(valuePathOf(path)).value_or(Values::Source());
        values.append({pathText(path), fieldAt(shown, path), isCurrent ? source.name : QString()});
    }
    return values;
}

} // namespace Pilothouse::Flux
