#include "controllers/kustomizations/cel/cel.h"

#include "controllers/kustomizations/cel/syntax.h"

#include <QJsonArray>

namespace Pilothouse::Cel {
namespace {

using Kind = Expression::Kind;
using Value = Result<QJsonValue>;

constexpr qsizetype maxCost = 1'000'000;

Value noOverload(const QString &name)
{
    return failure(Error::Kind::Failed, u"%1 does not take values of these types"_s.arg(name));
}

Value member(const QJsonValue &container, const QJsonValue &key)
{
    if (container.isArray() && key.isDouble()) {
        const QJsonValue item = container[key.toInteger(-1)];
        return item.isUndefined() ? failureAt(u"index out of range"_s) : Value(item);
    }
    if (!container.isObject() || !key.isString())
        return noOverload(u"[]"_s);
    const QJsonValue field = container[key.toString()];
    return field.isUndefined() ? failureAt(u"no such key: "_s + key.toString()) : Value(field);
}

std::optional<qsizetype> sizeOf(const QJsonValue &value)
{
    if (value.isString())
        return value.toString().toUcs4().size();
    if (value.isArray())
        return value.toArray().size();
    return value.isObject() ? std::optional(value.toObject().size()) : std::nullopt;
}

Value compared(const QString &symbol, const QJsonValue &left, const QJsonValue &right)
{
    if (left.type() != right.type() || !(left.isDouble() || left.isString() || left.isBool()))
        return noOverload(symbol);
    const QPartialOrdering order = QVariant::compare(left.toVariant(), right.toVariant());
    if (order == QPartialOrdering::Equivalent)
        return symbol.endsWith(u'=');
    return (order == QPartialOrdering::Less) == symbol.startsWith(u'<');
}

Value ofTexts(const QString &name, const QString &left, const QString &right)
{
    if (name == u"+")
        return QString(left + right);
    if (name == u"contains")
        return left.contains(right);
    if (name == u"startsWith")
        return left.startsWith(right);
    return name == u"endsWith" ? left.endsWith(right) : noOverload(name);
}

/// Past this a double skips integers.
Value exactly(double number)
{
    return std::abs(number) < 0x1p53 ? Value(number) : failure(Error::Kind::Failed, u"a number is too large"_s);
}

Value applied(const QString &name, const QJsonValue &left, const QJsonValue &right)
{
    if (name == u"!")
        return left.isBool() ? !left.toBool() : noOverload(name);
    if (name == u"size")
        return sizeOf(left).transform([](qint64 size) { return Value(size); }).value_or(noOverload(name));
    if (name == u"[]")
        return member(left, right);
    if (name == u"==" || name == u"!=")
        return (left == right) == (name == u"==");
    if (name.startsWith(u'<') || name.startsWith(u'>'))
        return compared(name, left, right);
    if (name == u"in" && right.isArray())
        return right.toArray().contains(left);
    if (name == u"in" && right.isObject())
        return left.isString() && !right[left.toString()].isUndefined();
    if (left.isString() && right.isString())
        return ofTexts(name, left.toString(), right.toString());
    if (left.isDouble() && right.isDouble() && (name == u"+" || name == u"-"))
        return exactly(name == u"+" ? left.toDouble() + right.toDouble() : left.toDouble() - right.toDouble());
    if (left.isArray() && right.isArray() && name == u"+")
        return QJsonArray::fromVariantList(left.toArray().toVariantList() + right.toArray().toVariantList());
    return noOverload(name);
}

/// Logic as CEL has it: one operand that is \a decisive settles the matter, even if others have failed.
Value settled(const QList<Value> &operands, bool decisive, const QString &name)
{
    if (operands.contains(Value(decisive)))
        return decisive;
    for (const Value &operand : operands) {
        if (!operand || !operand->isBool())
            return operand ? noOverload(name) : operand;
    }
    return !decisive;
}

class Evaluator
{
public:
    explicit Evaluator(const QJsonObject &variables)
    {
        for (const QString &name : variables.keys())
            m_variables.insert(name, variables[name]);
    }

    [[nodiscard]] bool isExhausted() const { return m_cost > maxCost; }

    Value evaluate(const Expression &expression)
    {
        if (++m_cost > maxCost)
            return failure(Error::Kind::Failed, QString());
        switch (expression.kind) {
        case Kind::Literal:
            return expression.value;
        case Kind::Variable:
            return m_variables.value(expression.name);
        case Kind::List:
            return valuesOf(expression.operands);
        case Kind::Select:
        case Kind::Has:
            return select(expression);
        case Kind::Call:
            return call(expression);
        case Kind::Loop:
            return loop(expression);
        }
        Q_UNREACHABLE_RETURN({});
    }

private:
    Value valuesOf(const std::vector<Expression> &expressions)
    {
        QJsonArray values;
        for (const Expression &expression : expressions) {
            Value value = evaluate(expression);
            if (!value)
                return value;
            values.append(*value);
        }
        return values;
    }

    Value select(const Expression &expression)
    {
        return evaluate(expression.operands[0]).and_then([&expression](const QJsonValue &subject) -> Value {
            if (!subject.isObject())
                return failure(Error::Kind::Failed, u"no such key: "_s + expression.name);
            const Value field = member(subject, expression.name);
            return expression.kind == Kind::Has ? field.has_value() : field;
        });
    }

    Value call(const Expression &expression)
    {
        const QString &name = expression.name;
        const std::vector<Expression> &operands = expression.operands;
        Value left = evaluate(operands[0]);
        if (name == u"&&" || name == u"||")
            return settled({left, evaluate(operands[1])}, name == u"||", name);
        if (!left)
            return left;
        if (name == u"?:")
            return left->isBool() ? evaluate(operands[left->toBool() ? 1 : 2]) : noOverload(name);
        Value right = operands.size() > 1 ? evaluate(operands[1]) : Value();
        if (!right)
            return right;
        m_cost += name == u"+" || name == u"in" ? sizeOf(*left).value_or(0) + sizeOf(*right).value_or(0) : 0;
        return applied(name, *left, *right);
    }

    Value loop(const Expression &expression)
    {
        const QString &name = expression.name;
        Value range = evaluate(expression.operands[0]);
        if (!range || (!range->isArray() && !range->isObject()))
            return range ? noOverload(name) : range;
        const QJsonArray items =
            range->isArray() ? range->toArray() : QJsonArray::fromStringList(range->toObject().keys());

        const QJsonValue shadowed = m_variables.value(expression.variable);
        QList<Value> results;
        for (qsizetype i = 0; i < items.size() && !isExhausted(); ++i) {
            m_variables.insert(expression.variable, items[i]);
            results.append(evaluate(expression.operands[1]));
        }
        m_variables.insert(expression.variable, shadowed);
        if (name == u"all" || name == u"exists")
            return settled(results, name == u"exists", name);

        QJsonArray kept;
        for (qsizetype i = 0; const Value &result : std::as_const(results)) {
            const QJsonValue item = items[i++];
            if (!result || (name != u"map" && !result->isBool()))
                return result ? noOverload(name) : result;
            if (name == u"map" || result->toBool())
                kept.append(name == u"map" ? *result : item);
        }
        return name == u"exists_one" ? QJsonValue(kept.size() == 1) : QJsonValue(kept);
    }

    QHash<QString, QJsonValue> m_variables;
    qsizetype m_cost = 0;
};

} // namespace

Verdict test(const QString &expression, const QJsonObject &variables)
{
    const auto parsed = parse(expression, variables.keys());
    if (!parsed)
        return {failedWith(parsed, Error::Kind::Refused) ? Verdict::Kind::NotEvaluated : Verdict::Kind::Invalid,
                parsed.error().message};
    Evaluator evaluator(variables);
    const Value value = evaluator.evaluate(*parsed);
    if (evaluator.isExhausted())
        return {Verdict::Kind::NotEvaluated, u"it takes more than %L1 steps"_s.arg(maxCost)};
    if (!value)
        return {Verdict::Kind::Undecided, value.error().message};
    if (!value->isBool())
        return {Verdict::Kind::Invalid, u"its result is not a boolean"_s};
    return {value->toBool() ? Verdict::Kind::True : Verdict::Kind::False};
}

} // namespace Pilothouse::Cel
