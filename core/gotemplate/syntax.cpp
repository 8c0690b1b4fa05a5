#include "core/gotemplate/syntax.h"

#include "core/gotemplate/lexer.h"

#include <QScopedValueRollback>

namespace Pilothouse::GoTemplate {
namespace {

using Kind = Token::Kind;

class Parser
{
public:
    Parser(const QByteArray &text, const Dialect &dialect)
        : m_dialect(dialect)
        , m_tokens(split(text, dialect))
    {
    }

    Program run()
    {
        m_program.main = nodes();
        if (peek().kind != Kind::End)
            throw Fault{u"this %1 belongs to nothing"_s.arg(asAction(peek(1).text)), peek().offset};
        return std::move(m_program);
    }

private:
    [[nodiscard]] QString asAction(const QByteArray &word) const
    {
        return QString::fromUtf8(m_dialect.open + word + m_dialect.close);
    }

    [[nodiscard]] const Token &peek(qsizetype ahead = 0) const
    {
        return m_tokens.at(std::min(m_next + ahead, m_tokens.size() - 1));
    }

    [[nodiscard]] bool isAt(QByteArrayView text, qsizetype ahead = 0) const
    {
        const Token &token = peek(ahead);
        return (token.kind == Kind::Word || token.kind == Kind::Symbol) && token.text == text;
    }

    bool skip(QByteArrayView text)
    {
        const bool isThere = isAt(text);
        m_next += isThere ? 1 : 0;
        return isThere;
    }

    const Token &expect(Kind kind, const QString &what)
    {
        if (peek().kind != kind)
            throw Fault{u"expected "_s + what, peek().offset};
        return m_tokens.at(m_next++);
    }

    void close() { expect(Kind::Close, QString::fromUtf8(m_dialect.close)); }

    [[nodiscard]] QScopedValueRollback<int> descend()
    {
        if (m_depth >= maxDepth)
            throw Fault::refusal(u"it is nested more than %1 deep"_s.arg(maxDepth), peek().offset);
        return QScopedValueRollback(m_depth, m_depth + 1);
    }

    /// Up to an else, an end, or the end of the text.
    std::vector<Node> nodes()
    {
        std::vector<Node> list;
        while (peek().kind == Kind::Text || (peek().kind == Kind::Open && !isAt("end", 1) && !isAt("else", 1))) {
            const Token &token = m_tokens.at(m_next++);
            if (token.kind == Kind::Text)
                list.push_back({Node::Kind::Text, token.offset, token.text});
            else if (m_depth == 0 && skip("define"))
                define(name(), token.offset);
            else
                list.push_back(action(token.offset));
        }
        return list;
    }

    Node action(qsizetype offset)
    {
        static const QMap<QByteArray, Node::Kind> controls{
            {"if", Node::Kind::If}, {"with", Node::Kind::With}, {"range", Node::Kind::Range}};
        const QByteArray word = peek().text;
        if (controls.contains(word) && skip(word))
            return control(controls.value(word), word, offset);

        Node node{Node::Kind::Action, offset};
        if (skip("break") || skip("continue")) {
            if (m_loops == 0)
                throw Fault{asAction(word) + u" is outside any range"_s, offset};
            node.kind = word == "break" ? Node::Kind::Break : Node::Kind::Continue;
        } else if (skip("template") || skip("block")) {
            node.kind = Node::Kind::Call;
            node.text = name();
            if (peek().kind != Kind::Close || word == "block")
                node.pipeline = pipeline();
            if (word == "block") {
                define(node.text, offset);
                return node;
            }
        } else {
            node.pipeline = pipeline();
        }
        close();
        return node;
    }

    Node control(Node::Kind kind, const QByteArray &word, qsizetype offset)
    {
        const auto level = descend();
        const QScopedValueRollback scope(m_variables);
        const bool isLoop = kind == Node::Kind::Range;
        Node node{kind, offset, {}, pipeline(isLoop ? 2 : 1)};
        close();
        m_loops += isLoop ? 1 : 0;
        node.body = nodes();
        m_loops -= isLoop ? 1 : 0;
        if (isAt("else", 1)) {
            m_next += 2;
            if (!isLoop && skip(word)) {
                node.otherwise.push_back(control(kind, word, offset));
                return node;
            }
            close();
            node.otherwise = nodes();
        }
        end(offset);
        return node;
    }

    void end(qsizetype opening)
    {
        if (!isAt("end", 1))
            throw Fault{u"this has no "_s + asAction("end"), opening};
        m_next += 2;
        close();
    }

    QByteArray name()
    {
        const Token &token = expect(Kind::Literal, u"a template's name in quotes"_s);
        if (const auto *text = token.literal.as<QByteArray>())
            return *text;
        throw Fault{u"expected a template's name in quotes"_s, token.offset};
    }

    void define(const QByteArray &name, qsizetype offset)
    {
        close();
        const auto level = descend();
        const QScopedValueRollback scope(m_variables, QByteArrayList{"$"});
        const QScopedValueRollback loops(m_loops, 0);
        std::vector<Node> body = nodes();
        end(offset);
        if (m_program.defined.contains(name))
            throw Fault{u"a template of this name is already defined"_s, offset};
        m_program.defined[name] = std::move(body);
    }

    Pipeline pipeline(int maxVariables = 1)
    {
        Pipeline pipeline;
        const qsizetype length = maxVariables > 1 && isAt(",", 1) && peek(2).kind == Kind::Variable ? 3 : 1;
        if (peek().kind == Kind::Variable && (isAt(":=", length) || isAt("=", length))) {
            pipeline.isAssignment = isAt("=", length);
            for (qsizetype i = 0; i < length; i += 2)
                pipeline.variables.append(pipeline.isAssignment ? declared(peek(i)) : peek(i).text);
            m_next += length + 1;
        }
        do {
            pipeline.commands.push_back(command());
        } while (skip("|"));
        m_variables += pipeline.variables;
        return pipeline;
    }

    Command command()
    {
        Command operands{operand()};
        while (peek().kind != Kind::Close && !isAt("|") && !isAt(")")) {
            if (!peek().followsSpace)
                throw Fault{u"expected a space. A key with a dash or a dot is written (index . \"a-b\")"_s,
                            peek().offset};
            operands.push_back(operand());
        }
        return operands;
    }

    [[nodiscard]] QByteArray declared(const Token &variable) const
    {
        if (!m_variables.contains(variable.text))
            throw Fault{u"the variable %1 is not defined"_s.arg(QString::fromUtf8(variable.text)), variable.offset};
        return variable.text;
    }

    Operand operand()
    {
        const Token &token = peek();
        Operand operand{Operand::Kind::Literal, token.offset, token.text, token.literal};
        if (skip("(")) {
            const auto level = descend();
            operand.kind = Operand::Kind::Parentheses;
            operand.inner = std::make_shared<const Pipeline>(pipeline());
            if (!skip(")"))
                throw Fault{u"this ( is never closed"_s, token.offset};
        } else if (skip("true") || skip("false") || skip("nil")) {
            operand.literal = token.text == "nil" ? Value() : Value(token.text == "true");
            return operand;
        } else if (skip(".")) {
            return {Operand::Kind::Dot, token.offset};
        } else if (token.kind == Kind::Field) {
            operand.kind = Operand::Kind::Dot;
            operand.fields.append(m_tokens.at(m_next++).text);
        } else if (token.kind == Kind::Variable) {
            operand.kind = Operand::Kind::Variable;
            operand.name = declared(m_tokens.at(m_next++));
        } else if (token.kind == Kind::Word) {
            if (!m_dialect.functions.contains(m_tokens.at(m_next++).text))
                throw Fault::refusal(u"the function \"%1\" is not available"_s.arg(QString::fromUtf8(token.text)),
                                     token.offset);
            operand.kind = Operand::Kind::Function;
        } else {
            expect(Kind::Literal, u"a value"_s);
            return operand;
        }
        while (peek().kind == Kind::Field && !peek().followsSpace)
            operand.fields.append(m_tokens.at(m_next++).text);
        return operand;
    }

    const Dialect &m_dialect;
    const QList<Token> m_tokens;
    qsizetype m_next = 0;
    int m_depth = 0;
    int m_loops = 0;
    QByteArrayList m_variables{"$"};
    Program m_program;
};

} // namespace

Program parse(const QByteArray &text, const Dialect &dialect)
{
    return Parser(text, dialect).run();
}

} // namespace Pilothouse::GoTemplate
