#include "controllers/kustomizations/postbuild/outputsecrecy.h"

#include "core/secrets/inlinecredentials.h"

namespace Pilothouse::Flux {

OutputSecrecy::OutputSecrecy(const Output &output, const SecretVariables &secretVariables,
                             const SecretValues &inherited)
    : m_secretVariables(secretVariables)
{
    m_copied.add(output.copiedSecrets);
    m_values = m_copied;
    for (const Variable &variable : output.variables) {
        const QString value = variable.value.value_or(QString());
        if (value.isEmpty() || isPlaceholder(value))
            continue;
        if (variable.isFromSecret || secretVariables.contains(variable.name) || isInlineCredential(variable.name, value)
            || inherited.areIn(value) || m_copied.areIn(value) || forDisplay(value) != value) {
            m_secretNames.insert(variable.name);
            m_values.add(value);
        }
    }

    // An anchor or a patch may repeat a Secret's value beside it. One that names an object is no secret.
    QSet<QString> names;
    for (const RenderedObject &object : output.objects)
        names << object.id.name << object.id.namespaceName;
    for (const QString &value : output.plainSecrets) {
        if (!names.contains(value))
            m_kept.add(value);
    }
}

QList<FieldPath> OutputSecrecy::fieldsOf(const RenderedObject &object) const
{
    QList<FieldPath> fields =
        object.secretFields + m_secretVariables.definedIn(object) + fieldsHolding(object.json, m_copied);
    for (const auto &[name, field] : object.variableFields.asKeyValueRange()) {
        if (m_secretNames.contains(name))
            fields.append(field);
    }
    // The plan or the diff must still say which object it is about. An unmistakable value is masked even there.
    fields.removeIf([](const FieldPath &field) {
        return field.size() == 1 ? field.first() == u"kind" || field.first() == u"apiVersion"
                                 : field.first() == u"metadata" && field.size() == 2;
    });
    return fields;
}

} // namespace Pilothouse::Flux
