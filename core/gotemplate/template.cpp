#include "core/gotemplate/template.h"

#include "core/base/text.h"
#include "core/gotemplate/format.h"
#include "core/gotemplate/functions.h"
#include "core/gotemplate/syntax.h"

#include <QScopeGuard>
#include <QScopedValueRollback>

#include <ranges>

namespace Pilothouse::GoTemplate {
namespace {

constexpr qsizetype maxSteps = 1'000'000;
constexpr qsizetype bytesPerStep = 64;
/// Templates that call templates add their nesting up.
constexpr int maxRunDepth = 400;

Value fieldOf(const Value &subject, const QByteArray &name)
{
    if (subject.as<Value::Missing>())
        return subject;
    if (const auto *members = subject.as<Value::Map>())
        return members->value(name, Value::Missing{name});
    QStringList known;
    if (const auto *record = subject.as<Value::Record>()) {
        for (const auto &[field, text] : record->fields) {
            if (field == name)
                return text;
            known.append(QString::fromUtf8(field));
        }
    }
    throw Fault{u"%1 has no field %2%3"_s.arg(subject.typeName(), QString::fromUtf8(name),
                                              known.isEmpty() ? QString() : u", only "_s + listed(known))};
}

class Interpreter
{
public:
    Interpreter(const Program &program, const Dialect &dialect)
        : m_program(program)
        , m_dialect(dialect)
    {
    }

    QByteArray run(const Value &dot)
    {
        try {
            call(m_program.main, dot);
        } catch (Fault &fault) {
            fault.offset = m_offset;
            throw;
        }
        return m_output;
    }

private:
    enum class Flow { Next, Break, Continue };
    using Variables = QList<std::pair<QByteArray, Value>>;

    void spend(qsizetype steps)
    {
        m_steps += steps;
        if (m_steps > maxSteps)
            throw Fault::refusal(u"it takes more than %L1 steps"_s.arg(maxSteps));
    }

    [[nodiscard]] QScopedValueRollback<int> descend()
    {
        if (m_depth >= maxRunDepth)
            throw Fault::refusal(u"it goes more than %1 levels deep"_s.arg(maxRunDepth));
        return QScopedValueRollback(m_depth, m_depth + 1);
    }

    /// Variables that are declared from here on go when the guard does.
    [[nodiscard]] auto openScope()
    {
        return qScopeGuard([this, size = m_variables.size()] { m_variables.resize(size); });
    }

    void call(const std::vector<Node> &nodes, const Value &dot)
    {
        const QScopedValueRollback scope(m_variables, Variables{{"$", dot}});
        execute(nodes, dot);
    }

    void write(const QByteArray &text)
    {
        m_output += text;
        if (m_output.size() > m_dialect.maxOutput)
            throw Fault{m_dialect.excessiveOutput};
    }

    Flow execute(const std::vector<Node> &nodes, const Value &dot)
    {
        const auto level = descend();
        spend(1);
        for (const Node &node : nodes) {
            m_offset = node.offset;
            spend(1);
            if (const Flow flow = execute(node, dot); flow != Flow::Next)
                return flow;
        }
        return Flow::Next;
    }

    Flow execute(const Node &node, const Value &dot)
    {
        switch (node.kind) {
        case Node::Kind::Text:
            write(node.text);
            break;
        case Node::Kind::Action:
            if (const Value value = evaluate(node.pipeline, dot); node.pipeline.variables.isEmpty())
                write(printed(value));
            break;
        case Node::Kind::If:
        case Node::Kind::With:
            return branch(node, dot);
        case Node::Kind::Range:
            return loop(node, dot);
        case Node::Kind::Break:
            return Flow::Break;
        case Node::Kind::Continue:
            return Flow::Continue;
        case Node::Kind::Call:
            if (!m_program.defined.contains(node.text))
                throw Fault{u"no template \"%1\" is defined"_s.arg(QString::fromUtf8(node.text))};
            call(*m_program.defined.constFind(node.text), evaluate(node.pipeline, dot));
            break;
        }
        return Flow::Next;
    }

    static QByteArray printed(const Value &value)
    {
        if (value.present().isNil())
            throw Fault{u"there is no value to print"_s};
        return asText(value);
    }

    Flow branch(const Node &node, const Value &dot)
    {
        const auto scope = openScope();
        const Value value = evaluate(node.pipeline, dot);
        if (!value.isTrue())
            return execute(node.otherwise, dot);
        return execute(node.body, node.kind == Node::Kind::With ? value : dot);
    }

    Flow loop(const Node &node, const Value &dot)
    {
        const auto scope = openScope();
        const Value range = evaluate(node.pipeline, dot).present();
        const auto *members = range.as<Value::Map>();
        const auto *count = range.as<qint64>();
        if (!members && !count && !range.as<Value::List>() && !range.isNil())
            throw Fault{u"range cannot go through "_s + range.typeName()};
        const QByteArrayList keys = members ? members->keys() : QByteArrayList();
        const Value::List items =
            members ? members->values() : itemsOf(range.as<Value::List>() ? range : Value::List());
        const qint64 length = count ? *count : items.size();
        spend(items.size() / bytesPerStep);

        const QByteArrayList &names = node.pipeline.variables;
        for (qint64 index = 0; index < length; ++index) {
            const auto turn = openScope();
            const Value item = count ? Value(index) : items[index];
            if (!names.isEmpty())
                variable(names.last()) = item;
            if (names.size() > 1)
                variable(names.first()) = members ? Value(keys[index]) : Value(index);
            if (execute(node.body, item) == Flow::Break)
                break;
        }
        return length > 0 ? Flow::Next : execute(node.otherwise, dot);
    }

    Value &variable(const QByteArray &name)
    {
        spend(m_variables.size() / bytesPerStep);
        for (auto &[known, value] : m_variables | std::views::reverse) {
            if (known == name)
                return value;
        }
        throw Fault{u"the variable %1 is not defined here"_s.arg(QString::fromUtf8(name))};
    }

    Value evaluate(const Pipeline &pipeline, const Value &dot)
    {
        const auto level = descend();
        std::optional<Value> value;
        for (const Command &command : pipeline.commands)
            value = evaluate(command, value, dot);
        for (const QByteArray &name : pipeline.variables) {
            if (!pipeline.isAssignment)
                m_variables.append({name, {}});
            variable(name) = value.value_or(Value());
        }
        return value.value_or(Value());
    }

    Value evaluate(const Command &command, const std::optional<Value> &piped, const Value &dot)
    {
        const Operand &head = command.front();
        if (head.kind != Operand::Kind::Function || !head.fields.isEmpty()) {
            m_offset = head.offset;
            if (command.size() > 1 || piped)
                throw Fault{u"this is no function, and cannot be given arguments"_s};
            return evaluate(head, dot);
        }
        const bool isLazy = head.name == "and" || head.name == "or";
        Value::List arguments;
        for (const Operand &operand : command | std::views::drop(1)) {
            arguments.append(evaluate(operand, dot));
            if (isLazy && arguments.last().isTrue() == (head.name == "or"))
                return arguments.last();
        }
        if (piped)
            arguments.append(*piped);
        return apply(head, arguments);
    }

    Value evaluate(const Operand &operand, const Value &dot)
    {
        spend(1 + operand.fields.size());
        Value value = operand.literal;
        if (operand.kind == Operand::Kind::Dot)
            value = dot;
        else if (operand.kind == Operand::Kind::Variable)
            value = variable(operand.name);
        else if (operand.kind == Operand::Kind::Function)
            value = apply(operand, {});
        else if (operand.kind == Operand::Kind::Parentheses)
            value = evaluate(*operand.inner, dot);
        m_offset = operand.offset;
        for (const QByteArray &field : operand.fields) {
            value = fieldOf(value, field);
            if (m_dialect.refusesMissingKeys)
                value.present();
        }
        return value;
    }

    Value apply(const Operand &head, const Value::List &arguments)
    {
        m_offset = head.offset;
        const Function &function = *m_dialect.functions.constFind(head.name);
        try {
            spend(function.steps);
            const Value result = function.call(arguments);
            for (const Value &value : function.isLookUp ? Value::List() : arguments + Value::List{result})
                spend(value.size() / bytesPerStep);
            return result;
        } catch (Fault &fault) {
            fault.message.prepend(QString::fromUtf8(head.name) + u": "_s);
            throw;
        }
    }

    const Program &m_program;
    const Dialect &m_dialect;
    QByteArray m_output;
    Variables m_variables;
    qsizetype m_offset = 0; ///< Of what is being evaluated.
    qsizetype m_steps = 0;
    int m_depth = 0;
};

} // namespace

Result<QByteArray> run(const QByteArray &text, const Value &dot, const Dialect &dialect)
{
    try {
        const Program program = parse(text, dialect);
        return Interpreter(program, dialect).run(dot);
    } catch (const Fault &fault) {
        const QString before = QString::fromUtf8(text.left(std::max<qsizetype>(fault.offset, 0)));
        const QString place =
            u"line %1, column %2: "_s.arg(before.count(u'\n') + 1).arg(before.size() - before.lastIndexOf(u'\n'));
        return failure(fault.isRefusal ? Error::Kind::Refused : Error::Kind::BadInput, place + fault.message);
    }
}

} // namespace Pilothouse::GoTemplate
