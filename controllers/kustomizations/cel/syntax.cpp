#include "controllers/kustomizations/cel/syntax.h"

#include <QRegularExpression>

namespace Pilothouse::Cel {
namespace {

using Kind = Expression::Kind;

constexpr qsizetype maxLength = 4000;
constexpr int maxDepth = 50;

/// From the loosest to the tightest.
const QList<QStringList> binaryOperators{
    {u"||"_s}, {u"&&"_s}, {u"=="_s, u"!="_s, u"<"_s, u"<="_s, u">"_s, u">="_s, u"in"_s}, {u"+"_s, u"-"_s}};
const QStringList loops{u"all"_s, u"exists"_s, u"exists_one"_s, u"filter"_s, u"map"_s};
const QStringList textMethods{u"contains"_s, u"startsWith"_s, u"endsWith"_s};

bool isName(const QString &token)
{
    return !token.isEmpty() && (token.front().isLetter() || token.front() == u'_') && token != u"in";
}

/// Recursive descent. After a fault the tokens are gone, so it only winds down.
class Parser
{
public:
    explicit Parser(QStringList declared)
        : m_declared(std::move(declared))
    {
    }

    Result<Expression> run(const QString &text)
    {
        split(text);
        Expression whole = conditional();
        if (!m_tokens.isEmpty())
            unexpected();
        // Last, because an unknown name may be the namespace of a function that we lack.
        if (!m_undeclared.isEmpty())
            fail(Error::Kind::BadInput, u"undeclared reference to '%1'"_s.arg(m_undeclared));
        if (m_fault)
            return std::unexpected(*m_fault);
        return whole;
    }

private:
    void split(const QString &text)
    {
        static const QRegularExpression token(
            uR"re(\s+|//.*|(?<foreign>\b[rRbB]{1,2}['"]|'''|"""|[.\[]\?|[*/%{`]|\d+[uU]\b|0[xX])|)re"_s
            + uR"re((?<known>[A-Za-z_]\w*|\d*\.?\d+([eE][-+]?\d+)?|'(\\.|[^'\\\n])*+'|"(\\.|[^"\\\n])*+"|[=!<>]=|&&|\|\||.))re"_s);
        if (text.size() > maxLength) {
            lacks(u"expressions of more than %L1 characters"_s.arg(maxLength));
            return;
        }
        for (const QRegularExpressionMatch &match : token.globalMatch(text)) {
            if (match.hasCaptured(u"foreign")) {
                lacks(u"the syntax %1"_s.arg(match.captured()));
                return;
            }
            if (match.hasCaptured(u"known"))
                m_tokens.append(match.captured());
        }
    }

    Expression fail(Error::Kind kind, const QString &reason)
    {
        if (!m_fault)
            m_fault = Error{kind, reason};
        m_tokens.clear();
        return {};
    }

    Expression lacks(const QString &what)
    {
        return fail(Error::Kind::Refused, u"Pilothouse does not support "_s + what);
    }

    Expression unexpected()
    {
        return fail(Error::Kind::BadInput,
                    m_tokens.isEmpty() ? u"it ends too soon"_s : u"syntax error at %1"_s.arg(m_tokens.first()));
    }

    QString take() { return m_tokens.isEmpty() ? QString() : m_tokens.takeFirst(); }
    bool skip(const QString &token) { return m_tokens.startsWith(token) && !take().isEmpty(); }

    void expect(const QString &token)
    {
        if (!skip(token))
            unexpected();
    }

    QString name()
    {
        if (!isName(m_tokens.value(0)))
            unexpected();
        return take();
    }

    /// Moves its operands, where a list in braces would copy them.
    template<typename... Operands>
    static Expression node(Kind kind, const QString &name, Operands... operands)
    {
        Expression expression{kind, name};
        (expression.operands.push_back(std::move(operands)), ...);
        return expression;
    }

    Expression conditional()
    {
        if (++m_depth > maxDepth)
            return lacks(u"nesting more than %1 deep"_s.arg(maxDepth));
        Expression result = binary(0);
        if (skip(u"?"_s)) {
            Expression chosen = binary(0);
            expect(u":"_s);
            result = node(Kind::Call, u"?:"_s, std::move(result), std::move(chosen), conditional());
        }
        --m_depth;
        return result;
    }

    Expression binary(qsizetype level)
    {
        if (level == binaryOperators.size())
            return unary();
        Expression left = binary(level + 1);
        while (binaryOperators[level].contains(m_tokens.value(0))) {
            const QString symbol = take();
            left = node(Kind::Call, symbol, std::move(left), binary(level + 1));
        }
        return left;
    }

    /// Pairs cancel, as in cel-go, so that a long run of them nests nothing.
    bool skipOddRun(const QString &token)
    {
        bool isOdd = false;
        while (skip(token))
            isOdd = !isOdd;
        return isOdd;
    }

    Expression unary()
    {
        const bool inverts = skipOddRun(u"!"_s);
        Expression operand =
            skipOddRun(u"-"_s) ? node(Kind::Call, u"-"_s, Expression{.value = 0}, postfixed()) : postfixed();
        return inverts ? node(Kind::Call, u"!"_s, std::move(operand)) : std::move(operand);
    }

    Expression postfixed()
    {
        Expression subject = primary();
        for (;;) {
            if (skip(u"["_s)) {
                subject = node(Kind::Call, u"[]"_s, std::move(subject), conditional());
                expect(u"]"_s);
            } else if (skip(u"."_s)) {
                const QString member = name();
                subject =
                    skip(u"("_s) ? method(member, std::move(subject)) : node(Kind::Select, member, std::move(subject));
            } else {
                return subject;
            }
        }
    }

    Expression method(const QString &method, Expression receiver)
    {
        if (receiver.kind == Kind::Variable && !m_declared.contains(receiver.name))
            return lacks(u"%1.%2()"_s.arg(receiver.name, method));
        Expression call = node(Kind::Call, method, std::move(receiver));
        if (loops.contains(method)) {
            call.kind = Kind::Loop;
            call.variable = name();
            expect(u","_s);
            m_declared.append(call.variable);
            call.operands.push_back(conditional());
            m_declared.removeLast();
            if (m_tokens.startsWith(u","_s))
                return lacks(u"%1() with three arguments"_s.arg(method));
        } else if (textMethods.contains(method)) {
            call.operands.push_back(conditional());
        } else if (method != u"size") {
            return lacks(method + u"()"_s);
        }
        expect(u")"_s);
        return call;
    }

    Expression function(const QString &function)
    {
        if (function != u"has" && function != u"size")
            return lacks(function + u"()"_s);
        Expression argument = conditional();
        expect(u")"_s);
        if (function == u"size")
            return node(Kind::Call, function, std::move(argument));
        if (argument.kind != Kind::Select)
            return fail(Error::Kind::BadInput, u"has() takes a field, such as has(dep.status)"_s);
        argument.kind = Kind::Has;
        return argument;
    }

    Expression list()
    {
        Expression list{Kind::List};
        while (!m_fault && !skip(u"]"_s)) {
            list.operands.push_back(conditional());
            if (!m_tokens.startsWith(u"]"_s))
                expect(u","_s);
        }
        return list;
    }

    Expression text(const QString &token)
    {
        const QString escapes = uR"(\'"ntr)"_s;
        const QString meanings = u"\\'\"\n\t\r"_s;
        QString text;
        for (qsizetype i = 1; i < token.size() - 1; ++i) {
            const bool isEscape = token[i] == u'\\';
            if (isEscape && !escapes.contains(token[++i]))
                return lacks(u"the escape \\%1"_s.arg(token[i]));
            text += isEscape ? meanings[escapes.indexOf(token[i])] : token[i];
        }
        return {.value = text};
    }

    Expression primary()
    {
        static const QHash<QString, QJsonValue> keywords{{u"true"_s, true}, {u"false"_s, false}, {u"null"_s, {}}};
        const QString token = m_tokens.value(0);
        if (skip(u"["_s))
            return list();
        if (skip(u"("_s)) {
            Expression inner = conditional();
            expect(u")"_s);
            return inner;
        }
        if (keywords.contains(token))
            return {.value = keywords.value(take())};
        if (token.size() > 1 && (token.front() == u'\'' || token.front() == u'"'))
            return text(take());
        if (!isName(token)) {
            bool isInteger = false;
            const qint64 integer = token.toLongLong(&isInteger);
            if (token.isEmpty() || !token.back().isDigit())
                return unexpected();
            take();
            return {.value = isInteger ? QJsonValue(integer) : QJsonValue(token.toDouble())};
        }
        take();
        if (skip(u"("_s))
            return function(token);
        if (!m_declared.contains(token))
            m_undeclared = token;
        return {Kind::Variable, token};
    }

    QStringList m_declared;
    QStringList m_tokens;
    QString m_undeclared;
    int m_depth = 0;
    std::optional<Error> m_fault;
};

} // namespace

Result<Expression> parse(const QString &text, const QStringList &declared)
{
    return Parser(declared).run(text);
}

} // namespace Pilothouse::Cel
