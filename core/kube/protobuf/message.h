#pragma once

#include <QByteArray>

#include <optional>
#include <vector>

namespace Pilothouse::Protobuf {

inline constexpr QByteArrayView magic("k8s\0", 4);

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
    QByteArrayView kind;
    QByteArrayView message;
};

// For an answer that is still coming. Each moves \a bytes past what it takes, and has no value if they are too few or
// malformed.

/// All of an envelope that comes before its message.
struct EnvelopeHead
{
    static std::optional<EnvelopeHead> takeFrom(QByteArrayView &bytes);

    QByteArrayView kind;
    qint64 messageSize = 0;
};

/// A field that holds a message.
struct RawField
{
    static std::optional<RawField> takeFrom(QByteArrayView &bytes);

    quint32 number = 0;
    QByteArrayView bytes;
};

} // namespace Pilothouse::Protobuf
