#include "core/gotemplate/lexer.h"

namespace Pilothouse::GoTemplate {
namespace {

using Kind = Token::Kind;

bool isSpace(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

bool isDigit(char byte)
{
    return byte >= '0' && byte <= '9';
}

bool isInName(char byte)
{
    return byte == '_' || uchar(byte) >= 0x80 || QChar::isLetterOrNumber(uchar(byte));
}

QByteArray utf8Of(char32_t code)
{
    return QString::fromUcs4(&code, 1).toUtf8();
}

class Lexer
{
public:
    Lexer(const QByteArray &text, const Dialect &dialect)
        : m_text(text)
        , m_open(dialect.open)
        , m_close(dialect.close)
    {
    }

    QList<Token> run()
    {
        while (m_at < m_text.size()) {
            const qsizetype open = m_text.indexOf(m_open, m_at);
            const qsizetype end = open < 0 ? m_text.size() : open;
            QByteArray text = m_text.sliced(m_at, end - m_at);
            m_at = end;
            const bool trims = open >= 0 && peek(m_open.size()) == '-' && isSpace(peek(m_open.size() + 1));
            while (trims && !text.isEmpty() && isSpace(text.back()))
                text.chop(1);
            if (!text.isEmpty())
                m_tokens.append({Kind::Text, end, text});
            if (open >= 0)
                action(trims);
        }
        return m_tokens << Token{Kind::End, m_at};
    }

private:
    [[nodiscard]] char peek(qsizetype ahead = 0) const
    {
        return m_at + ahead < m_text.size() ? m_text[m_at + ahead] : '\0';
    }
    [[nodiscard]] bool startsWith(QByteArrayView text) const
    {
        return QByteArrayView(m_text).sliced(m_at).startsWith(text);
    }

    QByteArray takeWhile(const auto &holds)
    {
        const qsizetype start = m_at;
        while (m_at < m_text.size() && holds(peek()))
            ++m_at;
        return m_text.sliced(start, m_at - start);
    }

    bool skipClose()
    {
        const bool trims =
            isSpace(peek()) && peek(1) == '-' && QByteArrayView(m_text).mid(m_at + 2).startsWith(m_close);
        if (!trims && !startsWith(m_close))
            return false;
        m_at += m_close.size() + (trims ? 2 : 0);
        if (trims)
            takeWhile(isSpace);
        return true;
    }

    void action(bool trims)
    {
        const qsizetype start = m_at;
        m_at += m_open.size() + (trims ? 2 : 0);
        if (startsWith("/*")) {
            const qsizetype end = m_text.indexOf("*/", m_at + 2);
            m_at = end < 0 ? m_text.size() : end + 2;
            if (!skipClose())
                throw Fault{u"a comment must end with */"_s + QString::fromUtf8(m_close), start};
            return;
        }
        m_tokens.append({Kind::Open, start});
        bool followsSpace = true;
        for (qsizetype offset = m_at; !skipClose(); offset = m_at) {
            if (m_at == m_text.size())
                throw Fault{u"this %1 is never closed"_s.arg(QString::fromUtf8(m_open)), start};
            if (isSpace(peek())) {
                ++m_at;
                followsSpace = true;
                continue;
            }
            Token &next = m_tokens.emplaceBack(token());
            next.offset = offset;
            next.followsSpace = std::exchange(followsSpace, false);
        }
        m_tokens.append({Kind::Close, start});
    }

    Token token()
    {
        const char first = peek();
        const qsizetype start = m_at;
        if (isDigit(first) || first == '-' || first == '+' || (first == '.' && isDigit(peek(1))))
            return {.kind = Kind::Literal, .literal = number()};
        if (isInName(first))
            return {.kind = Kind::Word, .text = takeWhile(isInName)};
        ++m_at;
        if (first == '"' || first == '`' || first == '\'')
            return {.kind = Kind::Literal, .literal = quoted(first, start)};
        if (first == '$')
            return {.kind = Kind::Variable, .text = '$' + takeWhile(isInName)};
        if (first == '.' && isInName(peek()))
            return {.kind = Kind::Field, .text = takeWhile(isInName)};
        if (first == ':' && peek() == '=')
            ++m_at;
        else if (!QByteArrayView(".|(),=").contains(first))
            throw Fault{u"unexpected character"_s, start};
        return {.kind = Kind::Symbol, .text = m_text.sliced(start, m_at - start)};
    }

    Value number()
    {
        const qsizetype start = m_at++;
        takeWhile([this](char byte) {
            const bool isExponentSign = (byte == '-' || byte == '+') && (peek(-1) == 'e' || peek(-1) == 'E');
            return isInName(byte) || byte == '.' || isExponentSign;
        });
        const QByteArray digits = m_text.sliced(start, m_at - start).toLower().replace("_", "").replace("0o", "0");
        bool isValid = false;
        if (const qint64 integer = digits.toLongLong(&isValid, 0); isValid)
            return integer;
        if (const double number = digits.toDouble(&isValid); isValid && (digits.contains('.') || digits.contains('e')))
            return number;
        if (digits.endsWith('i'))
            throw Fault::refusal(u"complex numbers are not supported"_s, start);
        throw Fault{u"this is not a number. A key with a dash is written (index . \"a-b\")"_s, start};
    }

    Value quoted(char quote, qsizetype start)
    {
        QByteArray text;
        while (peek() != quote) {
            if (m_at == m_text.size() || (peek() == '\n' && quote != '`'))
                throw Fault{u"this string is never closed"_s, start};
            const char byte = m_text[m_at++];
            if (byte == '\\' && quote != '`')
                text += escape(quote);
            else if (byte != '\r' || quote != '`')
                text += byte;
        }
        ++m_at;
        if (quote != '\'')
            return text;
        const QList<uint> characters = QString::fromUtf8(text).toUcs4();
        if (characters.size() != 1)
            throw Fault{u"single quotes hold one character. A string takes double ones"_s, start};
        return qint64(characters.first());
    }

    QByteArray escape(char quote)
    {
        const QByteArray letters = QByteArray("abfnrtv\\") + quote;
        const QByteArray meanings = QByteArray("\a\b\f\n\r\t\v\\") + quote;
        const qsizetype start = m_at - 1;
        const char kind = peek();
        if (letters.contains(kind))
            return meanings.sliced(letters.indexOf(m_text[m_at++]), 1);

        const bool isOctal = isDigit(kind);
        const qsizetype length = isOctal ? 3 : QMap<char, int>{{'x', 2}, {'u', 4}, {'U', 8}}.value(kind);
        const QByteArray digits = m_text.mid(m_at + (isOctal ? 0 : 1), length);
        bool isValid = false;
        const uint code = digits.toUInt(&isValid, isOctal ? 8 : 16);
        if (!isValid || digits.size() < length || code > (length <= 3 ? 0xff : QChar::LastValidCodePoint))
            throw Fault{u"unknown escape"_s, start};
        m_at += length + (isOctal ? 0 : 1);
        return length <= 3 ? QByteArray(1, char(code)) : utf8Of(code);
    }

    const QByteArray &m_text;
    const QByteArray m_open;
    const QByteArray m_close;
    qsizetype m_at = 0;
    QList<Token> m_tokens;
};

} // namespace

QList<Token> split(const QByteArray &text, const Dialect &dialect)
{
    return Lexer(text, dialect).run();
}

} // namespace Pilothouse::GoTemplate
