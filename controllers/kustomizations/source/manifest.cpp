#include "controllers/kustomizations/source/manifest.h"

#include "core/yaml/reader.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

Yaml::Document documentAt(const QByteArray &text, int line)
{
    const QList<Yaml::Document> documents = Yaml::readWithAllLines(text).value_or(QList<Yaml::Document>());
    const auto found = std::ranges::find(documents, line, &Yaml::Document::line);
    return found == documents.end() ? Yaml::Document() : *found;
}

QHash<QString, int> allLinesOf(const Origin &origin)
{
    const QHash<QString, int> lines = documentAt(origin.file, origin.start.line).lines;
    return lines.isEmpty() ? origin.lines : lines;
}

/// 0 if \a patch does not set \a field.
int lineSetting(QString field, const Yaml::Document &patch)
{
    if (!patch.value.isArray())
        return patch.lines.value(field);
    const QString dotted = u'.' + field.replace(u'[', u'.').remove(u']') + u'.';
    for (qsizetype i = patch.value.toArray().size() - 1; i >= 0; --i) {
        if (dotted.startsWith(patch.value[i][u"path"].toString().replace(u'/', u'.') + u'.'))
            return patch.lines.value(u"[%1]"_s.arg(i), patch.line);
    }
    return 0;
}

} // namespace

Location Origin::of(QString field) const
{
    while (!field.isEmpty() && !lines.contains(field))
        field.truncate(std::max(field.lastIndexOf(u'.'), field.lastIndexOf(u'[')));
    return {start.file, field.isEmpty() ? start.line : lines.value(field)};
}

Location Origin::exactly(const QString &field) const
{
    for (const Patch &patch : patches | std::views::reverse) {
        if (const int line = lineSetting(field, documentAt(patch.text, patch.documentLine)))
            return patch.isInline ? patch.place : Location{patch.place.file, line};
    }
    return Origin{start, allLinesOf(*this)}.of(field);
}

Origin Origin::below(const QString &field) const
{
    const Origin whole{start, allLinesOf(*this)};
    Origin part{whole.of(field)};
    for (const auto &[path, line] : whole.lines.asKeyValueRange()) {
        if (path.startsWith(field + u'.'))
            part.lines.insert(path.sliced(field.size() + 1), line);
    }
    return part;
}

QString Origin::adviceToQuote(const QString &field) const
{
    static const QRegularExpression variable(uR"(\$\{[^{}]*\})"_s);
    const Location place = exactly(field);
    QByteArray text = place.file == start.file ? file.split('\n').value(place.line - 1) : QByteArray();
    for (const Patch &patch : patches) {
        if (patch.place.file == place.file && (!patch.isInline || patch.place == place))
            text = patch.isInline ? patch.text : patch.text.split('\n').value(place.line - 1);
    }
    const QString written = variable.match(QString::fromUtf8(text)).captured();
    return written.isEmpty() ? u"Quote it."_s : adviceToKeepText(written);
}

QString adviceToKeepText(const QString &written)
{
    return uR"(To keep it text, write ${q:="}%1${q:="} with no quotes around it.)"_s.arg(written);
}

Manifest::Manifest(const QJsonObject &json, Origin origin)
    : id{typeOf(json), sharedString(json[u"metadata"][u"namespace"].toString()), scalarText(json[u"metadata"][u"name"])}
    , json(json)
    , origin(std::move(origin))
{
}

QStringList stringsOf(const QJsonValue &list)
{
    QStringList strings;
    for (const QJsonValue item : list.toArray())
        strings.append(scalarText(item));
    return strings;
}

QString scalarText(const QJsonValue &scalar)
{
    return scalar.isString() ? scalar.toString() : scalar.toVariant().toString();
}

QByteArray compactJson(const QJsonObject &object)
{
    // Kustomize reads JSON as YAML, where these would end a line.
    QByteArray json = QJsonDocument(object).toJson(QJsonDocument::Compact);
    return json.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029");
}

QJsonObject mergedValues(QJsonObject base, const QJsonObject &overlay)
{
    for (auto member = overlay.begin(); member != overlay.end(); ++member) {
        const QJsonValue below = base.value(member.key());
        const bool areMaps = below.isObject() && member->isObject();
        base.insert(member.key(), areMaps ? mergedValues(below.toObject(), member->toObject()) : QJsonValue(*member));
    }
    return base;
}

} // namespace Pilothouse::Flux
