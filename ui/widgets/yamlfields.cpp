#include "ui/widgets/yamlfields.h"

#include "core/yaml/reader.h"

namespace Pilothouse {

QMap<int, FieldAddress> fieldsByLine(const QString &yaml)
{
    const Yaml::Document document = Yaml::readWithAllLines(yaml.toUtf8()).value_or(QList<Yaml::Document>()).value(0);
    QMap<int, FieldAddress> fields;
    forEachScalar(document.value.toObject(), [&](const FieldPath &path, const QJsonValue & /*scalar*/) {
        fields.insert(document.lines.value(lineKeyOf(document.value, path)), FieldAddress::of(document.value, path));
    });
    return fields;
}

} // namespace Pilothouse
