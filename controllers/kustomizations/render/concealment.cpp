#include "controllers/kustomizations/render/concealment.h"

#include "controllers/kustomizations/postbuild/outputsecrecy.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {
namespace {

/// The values that may pass from one Kustomization to another.
SecretValues travellingIn(const Survey &survey, const SecretVariables &secretVariables)
{
    SecretValues values;
    for (const Survey::Entry &entry : survey.entries) {
        if (entry.output)
            values.unite(OutputSecrecy(*entry.output, secretVariables, {}).values());
        // A patch further up may be what sets them, and this one need not have been rendered.
        for (const auto &[name, value] : entry.kustomization->substitute.asKeyValueRange()) {
            if (secretVariables.contains(name) && !isPlaceholder(value))
                values.add(value);
        }
    }
    return values;
}

class Concealer
{
public:
    Concealer(const Survey &survey, const SecretVariables &secretVariables)
        : m_secretVariables(secretVariables)
        , m_travelling(travellingIn(survey, secretVariables))
        , m_unmistakable(m_travelling.unmistakable())
    {
    }

    void conceal(Survey::Entry &entry) const
    {
        Output output = entry.output ? *entry.output : Output();
        const OutputSecrecy secrecy(output, m_secretVariables, m_travelling);
        SecretValues own = secrecy.values();
        own.unite(secrecy.keptValues());
        const SecretValues ownUnmistakable = own.unmistakable();
        const auto shownText = [&](const QString &text) {
            return forDisplay(own.maskedIn(m_unmistakable.maskedIn(text)));
        };

        for (RenderedObject &object : output.objects) {
            const QJsonObject shown = shownObject(object, {secrecy.fieldsOf(object), ownUnmistakable});
            output.isFitForDisk = output.isFitForDisk && shown == object.json;
            object.hasPlaceholder = object.hasPlaceholder || shown != object.json;
            object.json = shown;
            object.id = Manifest(shown).id;
        }
        if (entry.definition)
            entry.definition->json =
                shownObject(*entry.definition, {secrecy.fieldsOf(*entry.definition), ownUnmistakable});
        for (Variable &variable : output.variables) {
            if (secrecy.isSecret(variable))
                variable.value = maskText;
            for (ObjectId &user : variable.users)
                user.name = ownUnmistakable.maskedIn(user.name);
        }
        for (Warning &warning : output.warnings)
            warning.message = shownText(warning.message);
        if (output.failure)
            output.failure->message = shownText(output.failure->message);
        output.knownSecrets = ownUnmistakable;
        entry.message = entry.state == State::Ready ? entry.message : shownText(entry.message);
        if (entry.output)
            entry.output = std::make_shared<const Output>(std::move(output));
    }

private:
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

void conceal(Survey &survey, SecretVariables secretVariables)
{
    for (const Survey::Entry &entry : std::as_const(survey.entries)) {
        if (entry.output)
            secretVariables.readFrom(*entry.output);
    }
    const Concealer concealer(survey, secretVariables);
    for (Survey::Entry &entry : survey.entries)
        concealer.conceal(entry);
}

} // namespace Pilothouse::Flux
