#include "controllers/kustomizations/postbuild/variablefile.h"

#include "controllers/kustomizations/specs/secrets.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

const QString nameRule = u"A name has letters, digits and _, and does not start with a digit."_s;

Result<TextMap> variablesInLines(const SourceFile &file)
{
    static const QRegularExpression assignment(
        uR"re(\A(?:export +)?(\w+) *= *(?|"(.*)"|'(.*)'|(.*?))(?: +#.*)?\z)re"_s);
    TextMap values;
    for (int number = 0; const QString &written : file.text().split(u'\n')) {
        ++number;
        const QString line = written.trimmed();
        if (line.isEmpty() || line.startsWith(u'#'))
            continue;
        const QRegularExpressionMatch match = assignment.match(line);
        if (!isVariableName(match.captured(1)))
            return failureAt(u"This is not NAME=VALUE. "_s + nameRule, {file.origin(), number}, Error::Kind::BadInput);
        values.insert(match.captured(1), match.captured(2));
    }
    return values;
}

Result<TextMap> variablesInYaml(const SourceFile &file)
{
    if (const std::optional<Error> fault = file.parseFault())
        return failureAt(u"It is not valid YAML: %1."_s.arg(fault->message), fault->location, Error::Kind::BadInput);
    TextMap values;
    for (const Manifest &manifest : file.manifests()) {
        const Result<TextMap> more =
            manifest.id.type.kind.isEmpty() ? variablesInMap(manifest.json) : valuesOf(wiped(manifest, true));
        if (!more)
            return failureAt(more.error().message, manifest.origin.of(more.error().excerpt), Error::Kind::BadInput);
        values.insert(*more);
    }
    return values;
}

} // namespace

bool isVariableName(const QString &name)
{
    static const QRegularExpression form(uR"(\A[A-Za-z_][A-Za-z0-9_]*\z)"_s);
    return name.contains(form);
}

Result<TextMap> parseSuppliedVariables(const QStringList &assignments)
{
    TextMap values;
    for (int number = 1; const QString &assignment : assignments) {
        const QString name = assignment.section(u'=', 0, 0).trimmed();
        if (!assignment.contains(u'=') || !isVariableName(name))
            return failure(Error::Kind::BadInput, u"Variable number %1 is not NAME=VALUE."_s.arg(number), nameRule);
        values.insert(name, assignment.section(u'=', 1));
        ++number;
    }
    return values;
}

Result<TextMap> variablesIn(const SourceFile &file)
{
    static const QRegularExpression startsWithAssignment(uR"(\A(\s*#.*\n)*\s*(export +)?[\w.-]+ *=)"_s);
    if (!file.bytes())
        return failure(file.bytes().error());
    return file.text().contains(startsWithAssignment) ? variablesInLines(file) : variablesInYaml(file);
}

Result<TextMap> variablesInMap(const QJsonValue &map)
{
    if (map.toObject().isEmpty() && !map.isObject() && !map.isNull())
        return failure(Error::Kind::BadInput, u"This must be a map from names to values."_s);
    for (const QString &name : map.toObject().keys()) {
        // YAML would make 1.1 of 1.10, and false of no.
        const QJsonValue value = map[name];
        const bool isPlain = value.isString() || (value.isDouble() && value.toDouble() == value.toInt());
        if (!isVariableName(name))
            return failure({.kind = Error::Kind::BadInput, .message = nameRule, .excerpt = name});
        if (!isPlain)
            return failure({.kind = Error::Kind::BadInput,
                            .message = u"The value of %1 is not text. Quote it."_s.arg(name),
                            .excerpt = name});
    }
    return textMapOf(map);
}

} // namespace Pilothouse::Flux
