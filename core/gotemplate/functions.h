#pragma once

#include "core/gotemplate/value.h"

#include <QHash>

#include <functional>

namespace Pilothouse::GoTemplate {

struct Function
{
    std::function<Value(const Value::List &arguments)> call;
    qsizetype steps = 1; ///< What a call costs, beyond the size of what goes in and out.
    bool isLookUp = false; ///< It reads neither all of its arguments nor its result, so their size costs nothing.
};

using Functions = QHash<QByteArray, Function>;

// None of these reads the environment, a file or the network.
Functions builtInFunctions();
Functions sprigFunctions();
/// More of Sprig: numbers, maps, lists and patterns.
Functions sprigDataFunctions();

/// Go converts nothing: an argument has the type, or it is a Fault.
template<typename T>
const T &argumentAs(const Value &value)
{
    if constexpr (std::is_same_v<T, Value>) {
        return value; // NOLINT(bugprone-return-const-ref-from-parameter): it lies in the caller's list.
    } else {
        if (const T *typed = value.present().as<T>())
            return *typed;
        throw Fault{u"it needs %1, and was given %2"_s.arg(Value(T()).typeName(), value.typeName())};
    }
}

void requireCount(const Value::List &arguments, qsizetype least, qsizetype most = maxSize);
const Value::List &itemsOf(const Value &list);
/// Standard and padded. Line breaks are skipped, as in Go.
std::optional<QByteArray> fromBase64(QByteArray text);
/// Likewise, or a Fault.
QByteArray decodedBase64(const QByteArray &text);

/// A function that takes exactly these parameters.
template<typename Return, typename... Parameters>
Function typed(std::function<Return(Parameters...)> body)
{
    return {[body](const Value::List &arguments) -> Value {
        requireCount(arguments, sizeof...(Parameters), sizeof...(Parameters));
        return [&]<size_t... Index>(std::index_sequence<Index...>) {
            return body(argumentAs<std::decay_t<Parameters>>(arguments[Index])...);
        }(std::index_sequence_for<Parameters...>());
    }};
}

template<typename Body>
Function typed(Body body)
{
    return typed(std::function(body));
}

} // namespace Pilothouse::GoTemplate
