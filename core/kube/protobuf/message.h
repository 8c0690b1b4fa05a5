#pragma once

#include <QByteArray>

#include <optional>
#include <vector>

namespace Pilothouse::Protobuf {

struct Field;
/// The fields to take of a message. All others are skipped.
using Shape = std::vector<Field>;

struct Field
{
    enum class Type {
        Text,
        Integer,
        Truth,
        Time,
        Quantity,
        IntegerOrText,
        Message,
        Inline, ///< A message whose fields stand among its parent's in JSON.
    };
    enum class Count { One, List, Map };

    quint32 number = 0;
    QByteArrayView name;
    Type type = Type::Text;
    Count count = Count::One;
    Shape shape = {};
};

/// The JSON that the API server would have sent for those fields of \a message. Empty if it is malformed.
QByteArray asJson(QByteArrayView message, const Shape &shape);

/// What the API server wraps around a message. It points into the body of the answer.
struct Envelope
{
    /// No value for any other encoding, or if it is malformed.
    static std::optional<Envelope> open(QByteArrayView body);
    /// The message cut off after its first field, given the first bytes of a body. Empty if they are too few.
    static QByteArrayView headOfMessage(QByteArrayView start);

    QByteArrayView kind;
    QByteArrayView message;
};

/// The bytes of each field of that \a number. No value if \a message is malformed.
std::optional<QList<QByteArrayView>> fieldsOf(QByteArrayView message, quint32 number);

} // namespace Pilothouse::Protobuf
