#include "controllers/kustomizations/kustomize/schemaneed.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

bool holdsList(const QJsonValue &value)
{
    const QJsonObject members = value.toObject();
    return value.isArray() || std::any_of(members.begin(), members.end(), holdsList);
}

/// Kustomize looks the schema up at every level, so a Deployment inside a custom object is merged by its keys.
bool embedsBuiltIn(const QJsonValue &value)
{
    const bool isObject = value[u"apiVersion"].isString() && value[u"kind"].isString();
    if (isObject && isBuiltIn(typeOf(value)) && holdsList(value))
        return true;
    const QJsonObject members = value.toObject();
    const QJsonArray items = value.toArray();
    return std::any_of(members.begin(), members.end(), embedsBuiltIn)
           || std::any_of(items.begin(), items.end(), embedsBuiltIn);
}

bool maySelect(const QJsonObject &target, const GroupKind &type)
{
    const auto allows = [&target](QStringView key, const QString &value) {
        const QString pattern = target[key].toString();
        const QRegularExpression expression(QRegularExpression::anchoredPattern(pattern));
        return pattern.isEmpty() || !expression.isValid() || value.contains(expression);
    };
    return allows(u"group", type.group) && allows(u"kind", type.kind);
}

bool changesKind(const QJsonValue &operation)
{
    const QString path = operation[u"path"].toString();
    return path.isEmpty() || path.endsWith(u"/kind") || path.endsWith(u"/apiVersion");
}

} // namespace

bool isBuiltIn(const GroupKind &type)
{
    return !type.group.contains(u'.') || type.group.endsWith(u".k8s.io");
}

bool canSkipSchema(const Inputs &inputs)
{
    const auto hasOwnSchema = [](const BuildFile &file) { return file.fields.contains(u"openapi"); };
    const auto isUnread = [](const SourceFilePtr &file) { return !file->documents(); };
    if (!inputs.plugins.isEmpty() || std::ranges::any_of(inputs.buildFiles, hasOwnSchema)
        || std::ranges::any_of(inputs.resourceFiles, isUnread) || inputs.patches.isEmpty())
        return false;

    QSet<GroupKind> needSchema;
    for (const Definition &definition : inputs.definitions) {
        if (isBuiltIn(definition.id.type) || embedsBuiltIn(definition.json))
            needSchema.insert(definition.id.type);
    }
    bool hasMergePatch = false;
    for (const Patch &patch : inputs.patches) {
        if (isUnread(patch.text))
            return false;
        for (const Yaml::Document &document : *patch.text->documents()) {
            const QJsonArray operations = document.value.toArray();
            if (embedsBuiltIn(document.value) || std::any_of(operations.begin(), operations.end(), changesKind))
                return false;
            if (document.value.isArray())
                continue;
            hasMergePatch = true;
            const GroupKind own = typeOf(document.value);
            const auto isTarget = [&](const GroupKind &type) {
                return patch.target.isEmpty() ? type.kind == own.kind : maySelect(patch.target, type);
            };
            if (isBuiltIn(own) || std::ranges::any_of(needSchema, isTarget))
                return false;
        }
    }
    return hasMergePatch;
}

} // namespace Pilothouse::Flux
