#include "controllers/kustomizations/releases/randomfields.h"

#include "controllers/kustomizations/source/digest.h"
#include "core/objects/kinds.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

/// Two draws may start or end alike by chance, so what they share counts only up to a sign that parts words.
QString steadyPartOfLine(const QString &line, const QString &twin)
{
    static const QRegularExpression upToValue(uR"(\A.*(: |=(?!=*\z)))"_s);
    static const QRegularExpression afterValue(uR"([,;&"' ]\D*\z)"_s);
    const auto start = std::ranges::mismatch(line, twin).in1 - line.begin();
    const auto end = std::mismatch(line.rbegin(), line.rend(), twin.rbegin(), twin.rend()).first - line.rbegin();
    return upToValue.match(line.left(start + 1)).captured() + afterValue.match(line.right(end)).captured();
}

QByteArray digestOfSteadyPart(const QString &text, const QString &twin)
{
    const QStringList twinLines = twin.split(u'\n');
    const QSet<QString> shared(twinLines.cbegin(), twinLines.cend());
    QString steady;
    for (qsizetype i = 0; const QString &line : text.split(u'\n')) {
        steady += shared.contains(line) ? line : steadyPartOfLine(line, twinLines.value(i));
        ++i;
    }
    return digestOf(steady.toUtf8());
}

QString meantAt(const FieldPath &path, const QJsonObject &object)
{
    const QString text = scalarTextsAt(object, {path}).value(0);
    if (typeOf(object) != secretKind || path.first() != u"data")
        return text;
    return QString::fromUtf8(QByteArray::fromBase64(text.toLatin1()));
}

} // namespace

QHash<FieldPath, QByteArray> randomFieldsOf(const Manifest &object, const QJsonObject &twin)
{
    QHash<FieldPath, QByteArray> fields;
    for (const FieldPath &path : differingScalars(object.json, twin))
        fields.insert(path, digestOfSteadyPart(meantAt(path, object.json), meantAt(path, twin)));
    return fields;
}

} // namespace Pilothouse::Flux
