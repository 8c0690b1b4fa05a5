#include "controllers/kustomizations/blame/token.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {

namespace {

/// A CRD's description is no value, and a minified file would give a token for each of its words.
constexpr qsizetype longestTokenLine = 4000;

QString variantOf(QString text)
{
    static const QRegularExpression lastDigit(uR"(\d(?=\D*\z))"_s);
    static const QRegularExpression lastLetter(uR"([a-zA-Z](?=[^a-zA-Z]*\z))"_s);
    if (text == u"true" || text == u"false")
        return text == u"true" ? u"false"_s : u"true"_s;
    const qsizetype digit = text.indexOf(lastDigit);
    const qsizetype at = digit < 0 ? text.indexOf(lastLetter) : digit;
    if (at < 0)
        return text + u'x';
    const bool isLast = QStringView(u"9zZ").contains(text[at]);
    text[at] = QChar(text[at].unicode() + (isLast ? -1 : 1));
    return text;
}

/// It goes by indentation, which works in a template and in a patch too, where no parser would.
class KeysAbove
{
public:
    QStringList advance(const QString &line)
    {
        static const QRegularExpression key(uR"re(\A([\s-]*)["']?([\w./-]+)["']?\s*[:=])re"_s);
        const QRegularExpressionMatch match = key.match(line);
        while (match.hasMatch() && !m_depths.isEmpty() && m_depths.last() >= match.capturedLength(1)) {
            m_depths.removeLast();
            m_keys.removeLast();
        }
        if (match.hasMatch()) {
            m_depths.append(match.capturedLength(1));
            m_keys.append(match.captured(2));
        }
        return m_keys;
    }

private:
    QList<qsizetype> m_depths;
    QStringList m_keys;
};

/// By where they start.
QMap<qsizetype, QString> piecesIn(const QString &line, const QString &value)
{
    static const QRegularExpression piece(uR"re([\pL\pN](?:[^{}\[\],"'=$:]|:(?=[^\s=-]))*+)re"_s);
    static const QRegularExpression tail(uR"([^\pL\pN]+\z)"_s);
    static const QRegularExpression endOfKey(uR"re(\G["']?:(?:\s|\z))re"_s);
    QMap<qsizetype, QString> pieces;
    for (const QRegularExpressionMatch &match : piece.globalMatch(line)) {
        if (const QString text = match.captured().remove(tail); indexOfWords(text, value) >= 0)
            pieces.insert(match.capturedStart(), text);
    }
    for (qsizetype at = indexOfWords(value, line); at >= 0; at = indexOfWords(value, line, at + 1))
        pieces.insert(at, value);
    pieces.removeIf([&line](const QMap<qsizetype, QString>::iterator any) {
        return endOfKey.match(line, any.key() + any->size()).hasMatch();
    });
    return pieces;
}

} // namespace

QList<Token> Token::allIn(const SourceFilePtr &file, const QString &value)
{
    static const QRegularExpression comment(uR"((\A|\s)#.*)"_s);
    QList<Token> tokens;
    KeysAbove above;
    qsizetype lineStart = 0;
    int documentLine = 0;
    for (int number = 1; const QString &whole : file->text().split(u'\n')) {
        const QString line = whole.left(longestTokenLine).remove(comment);
        documentLine = line.startsWith(u"---") ? number : documentLine;
        const QStringList keys = above.advance(line);
        const QMap<qsizetype, QString> pieces = piecesIn(line, value);
        for (const auto &[start, text] : pieces.asKeyValueRange())
            tokens.append({file, number, lineStart + start, text, keys, documentLine});
        lineStart += whole.size() + 1;
        ++number;
    }
    return tokens;
}

FileEdit Token::edit() const
{
    return {file, fileHolding(file->text().replace(start, text.size(), variantOf(text)).toUtf8(), file->origin())};
}

bool Token::explains(const QString &before, const QString &after) const
{
    // Kustomize hashes a generator's name into it.
    static const QRegularExpression hash(uR"(-[2456789bcdfghkmt]{10}\z)"_s);
    const auto levelled = [this](QString value) { return value.remove(hash).replace(variantOf(text), text); };
    return after.count(variantOf(text)) > before.count(variantOf(text)) && levelled(before) == levelled(after);
}

qsizetype indexOfWords(const QString &part, const QString &text, qsizetype from)
{
    const auto isInWord = [&text](qsizetype at) { return at >= 0 && at < text.size() && text[at].isLetterOrNumber(); };
    qsizetype at = part.isEmpty() ? -1 : text.indexOf(part, from);
    while (at >= 0 && (isInWord(at - 1) || isInWord(at + part.size())))
        at = text.indexOf(part, at + 1);
    return at;
}

} // namespace Pilothouse::Flux
