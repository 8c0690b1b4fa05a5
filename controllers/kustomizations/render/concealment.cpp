#include "controllers/kustomizations/render/concealment.h"

#include "controllers/kustomizations/postbuild/outputsecrecy.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {
namespace {

/// The values that may pass from one producer to another.
SecretValues travellingIn(Survey &survey, const SecretVariables &secretVariables)
{
    SecretValues values;
    for (const Row *row : survey.producers()) {
        if (row->output)
            values.unite(OutputSecrecy(*row->output, secretVariables, {}).values());
    }
    // A patch further up may be what sets them, and this one need not have been rendered.
    for (const Survey::Entry &entry : std::as_const(survey.entries)) {
        for (const auto &[name, value] : entry.kustomization->substitute.asKeyValueRange()) {
            if (secretVariables.contains(name) && !isPlaceholder(value))
                values.add(value);
        }
    }
    return values;
}

/// However short it is, what is secret in a HelmRelease or a ResourceSet is secret in all that this makes.
void handDownSecrets(Survey &survey, const SecretVariables &secretVariables, const SecretValues &travelling)
{
    QHash<ObjectId, std::shared_ptr<OutputSecrecy>> secrecies;
    for (Row *row : survey.producers()) {
        const auto maker = survey.makers.constFind(row->id);
        if (!row->output || maker == survey.makers.cend())
            continue;
        const ObjectId producer = row->producer().value_or(ObjectId());
        const OutputPtr above =
            row->maker ? survey.makers.value(producer).output : survey.entries.value(producer).output;
        if (!above)
            continue;
        std::shared_ptr<OutputSecrecy> &secrecy = secrecies[producer];
        if (!secrecy)
            secrecy = std::make_shared<OutputSecrecy>(*above, secretVariables, travelling);
        QStringList handed = scalarTextsAt(maker->object.json, secrecy->fieldsOf(maker->object));
        for (const Variable &variable : above->variables) {
            if (secrecy->isSecret(variable) && maker->object.variableFields.contains(variable.name))
                handed.append(variable.value.value_or(QString()));
        }
        if (handed.isEmpty())
            continue;
        Output output = *row->output;
        output.copiedSecrets += handed;
        output.isFitForDisk = false;
        row->output = std::make_shared<const Output>(std::move(output));
    }
}

/// The inline values of \a release that its chart puts into a Secret. A short one might be there by chance.
QList<FieldPath> valuesEndingInSecrets(const Survey::Maker &release)
{
    constexpr qsizetype shortestWholeValue = 6;
    constexpr qsizetype shortestPart = 12;
    QStringList secrets;
    for (const RenderedObject &object : release.output->objects)
        secrets += plainSecretsOf(Manifest(object.unmasked));
    QList<FieldPath> fields;
    forEachScalar(secrets.isEmpty() ? QJsonObject() : release.object.json,
                  [&](const FieldPath &path, const QJsonValue &scalar) {
                      const QString text = scalar.toString();
                      if (path.value(1) != u"values" || text.size() < shortestWholeValue || isPlaceholder(text))
                          return;
                      if (secrets.contains(text) || (text.size() >= shortestPart && !secrets.filter(text).isEmpty()))
                          fields.append(path);
                  });
    return fields;
}

void handUpSecrets(Survey &survey)
{
    QHash<ObjectId, QList<FieldPath>> fieldsByRelease;
    QSet<ObjectId> producers;
    for (const Survey::Maker &maker : std::as_const(survey.makers)) {
        const QList<FieldPath> fields =
            maker.release && maker.output ? valuesEndingInSecrets(maker) : QList<FieldPath>();
        if (fields.isEmpty())
            continue;
        fieldsByRelease.insert(maker.id, fields);
        producers.insert(maker.producer().value_or(ObjectId()));
    }
    for (Row *row : survey.producers()) {
        if (!row->output || !producers.contains(row->id))
            continue;
        Output output = *row->output;
        for (RenderedObject &object : output.objects)
            object.secretFields += fieldsByRelease.value(object.id);
        row->output = std::make_shared<const Output>(std::move(output));
    }
}

class Concealer
{
public:
    Concealer(const SecretVariables &secretVariables, const SecretValues &travelling)
        : m_secretVariables(secretVariables)
        , m_travelling(travelling)
        , m_unmistakable(travelling.unmistakable())
    {
    }

    /// The very same list, if nothing in it is secret.
    [[nodiscard]] QList<RenderedObject> shownObjects(const Output &output) const
    {
        const OutputSecrecy secrecy(output, m_secretVariables, m_travelling);
        const SecretValues ownUnmistakable = ownValuesOf(secrecy).unmistakable();
        QList<RenderedObject> objects = output.objects;
        for (qsizetype i = 0; i < objects.size(); ++i) {
            const RenderedObject &plain = output.objects[i];
            const QJsonObject shown = shownObject(plain, {secrecy.fieldsOf(plain), ownUnmistakable});
            if (shown == plain.json)
                continue;
            RenderedObject &object = objects[i];
            object.hasPlaceholder = true;
            object.json = shown;
            const ObjectId shownId = Manifest(shown).id;
            object.id.name = shownId.name;
            if (!shownId.namespaceName.isEmpty() && !object.id.namespaceName.isEmpty())
                object.id.namespaceName = shownId.namespaceName;
        }
        return objects;
    }

    /// \a objects are what shownObjects() has made of its output.
    void conceal(Row &row, const QList<RenderedObject> &objects) const
    {
        Output output = row.output ? *row.output : Output();
        const OutputSecrecy secrecy(output, m_secretVariables, m_travelling);
        const SecretValues own = ownValuesOf(secrecy);
        const SecretValues ownUnmistakable = own.unmistakable();
        const auto shownText = [&](const QString &text) {
            return forDisplay(own.maskedIn(m_unmistakable.maskedIn(text)));
        };

        output.isFitForDisk = output.isFitForDisk && objects.isSharedWith(output.objects);
        output.objects = objects;
        if (row.definition)
            row.definition->json = shownObject(*row.definition, {secrecy.fieldsOf(*row.definition), ownUnmistakable});
        for (Variable &variable : output.variables) {
            if (secrecy.isSecret(variable))
                variable.value = maskText;
            for (ObjectId &user : variable.users)
                user.name = ownUnmistakable.maskedIn(user.name);
        }
        for (QList<Warning> *warnings : {&output.warnings, &row.warnings}) {
            for (Warning &warning : *warnings)
                warning.message = shownText(warning.message);
        }
        if (output.failure)
            output.failure->message = shownText(output.failure->message);
        output.knownSecrets = ownUnmistakable;
        row.message = row.state == State::Ready ? row.message : shownText(row.message);
        if (row.output)
            row.output = std::make_shared<const Output>(std::move(output));
    }

private:
    static SecretValues ownValuesOf(const OutputSecrecy &secrecy)
    {
        SecretValues own = secrecy.values();
        own.unite(secrecy.keptValues());
        return own;
    }

    [[nodiscard]] QJsonObject shownObject(const RenderedObject &object, Secrecy secrecy) const
    {
        // Even a short value that a patch gives to a child's variable is masked there.
        if (object.id.type == kustomizationKind) {
            for (const FieldPath &field : fieldsHolding(object.json, m_travelling)) {
                if (field.last() == u"patch")
                    secrecy.values.unite(m_travelling);
            }
        }
        QJsonObject shown = secrecy.forDisplay(object.id.type, object.json);
        if (!m_unmistakable.isEmpty())
            shown = Secrecy{{}, m_unmistakable}.forDisplay(object.id.type, shown);
        // A Secret has its placeholders already, which say more than a mask.
        for (const QString &field : {u"data"_s, u"stringData"_s}) {
            if (object.id.type == secretKind)
                shown.insert(field, object.json.value(field));
        }
        return shown;
    }

    const SecretVariables &m_secretVariables;
    const SecretValues m_travelling;
    const SecretValues m_unmistakable;
};

} // namespace

void conceal(Survey &survey, SecretVariables secretVariables, ConcealmentMemo &memo)
{
    for (const Survey::Entry &entry : std::as_const(survey.entries)) {
        if (entry.output)
            secretVariables.readFrom(*entry.output);
    }
    const SecretValues travelling = travellingIn(survey, secretVariables);
    handDownSecrets(survey, secretVariables, travelling);
    handUpSecrets(survey);
    const Concealer concealer(secretVariables, travelling);
    const QList<Row *> rows = survey.producers();
    QList<OutputPtr> outputs = outputsOf(rows);
    std::ranges::replace(outputs, nullptr, std::make_shared<const Output>());
    const std::vector<QList<RenderedObject>> objects =
        memo.run({secretVariables, travelling}, outputs, std::bind_front(&Concealer::shownObjects, &concealer));
    onAllCores(rows.size(), [&](qsizetype i) { concealer.conceal(*rows[i], objects[i]); });
}

} // namespace Pilothouse::Flux
