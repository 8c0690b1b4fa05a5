#include "core/kube/protobuf/message.h"

#include <QList>
#include <QString>

#include <protozero/pbf_reader.hpp>

#include <chrono>
#include <format>

namespace Pilothouse::Protobuf {
namespace {

using protozero::pbf_reader;
using WireType = protozero::pbf_wire_type;

pbf_reader readerOf(QByteArrayView message)
{
    return {message.data(), static_cast<size_t>(message.size())};
}

// protozero only asserts that a field has the type that it is read as.

QByteArrayView takeBytes(pbf_reader &reader)
{
    if (reader.wire_type() != WireType::length_delimited)
        throw protozero::unknown_pbf_wire_type_exception();
    const protozero::data_view bytes = reader.get_view();
    return {bytes.data(), static_cast<qsizetype>(bytes.size())};
}

qint64 takeInteger(pbf_reader &reader)
{
    if (reader.wire_type() != WireType::varint)
        throw protozero::unknown_pbf_wire_type_exception();
    return reader.get_int64();
}

QByteArrayView bytesIn(QByteArrayView message, quint32 number)
{
    pbf_reader reader = readerOf(message);
    return reader.next(number) ? takeBytes(reader) : QByteArrayView();
}

qint64 integerIn(QByteArrayView message, quint32 number)
{
    pbf_reader reader = readerOf(message);
    return reader.next(number) ? takeInteger(reader) : 0;
}

class JsonWriter
{
public:
    std::string json;

    void writeObject(QByteArrayView message, const Shape &shape)
    {
        json += '{';
        writeMembers(message, shape);
        close('}');
    }

private:
    /// Each value is written with a comma after it.
    void close(char bracket)
    {
        if (json.back() == ',')
            json.pop_back();
        json += bracket;
    }

    /// The API server writes the items of a list, or the entries of a map, one after the other.
    void writeMembers(QByteArrayView message, const Shape &shape)
    {
        pbf_reader reader = readerOf(message);
        for (bool hasField = reader.next(); hasField;) {
            const auto field = std::ranges::find(shape, reader.tag(), &Field::number);
            if (field == shape.end() || isUnset(reader, *field)) {
                reader.skip();
            } else if (field->type == Field::Type::Inline) {
                writeMembers(takeBytes(reader), field->shape);
            } else if (field->count != Field::Count::One) {
                hasField = writeAll(reader, *field);
                continue;
            } else {
                writeKey(field->name);
                writeValue(reader, *field);
            }
            hasField = reader.next();
        }
    }

    static bool isUnset(pbf_reader reader, const Field &field)
    {
        const bool mayBeOmitted = field.type == Field::Type::Text || field.type == Field::Type::Time;
        return mayBeOmitted && field.count == Field::Count::One && takeBytes(reader).isEmpty();
    }

    /// Leaves \a reader at the next field, if there is one.
    bool writeAll(pbf_reader &reader, const Field &field)
    {
        const bool isMap = field.count == Field::Count::Map;
        writeKey(field.name);
        json += isMap ? '{' : '[';
        bool hasField = true;
        for (; hasField && reader.tag() == field.number; hasField = reader.next()) {
            if (isMap)
                writeEntry(takeBytes(reader), field);
            else
                writeValue(reader, field);
        }
        close(isMap ? '}' : ']');
        json += ',';
        return hasField;
    }

    void writeEntry(QByteArrayView entry, const Field &map)
    {
        if (pbf_reader value = readerOf(entry); value.next(2)) {
            writeKey(bytesIn(entry, 1));
            writeValue(value, map);
        }
    }

    void writeKey(QByteArrayView key)
    {
        writeText(key);
        json += ':';
    }

    void writeValue(pbf_reader &reader, const Field &field)
    {
        switch (field.type) {
        case Field::Type::Text:
            writeText(takeBytes(reader));
            break;
        case Field::Type::Integer:
            json += std::to_string(takeInteger(reader));
            break;
        case Field::Type::Truth:
            json += takeInteger(reader) == 0 ? "false" : "true";
            break;
        case Field::Type::Time:
            writeTime(integerIn(takeBytes(reader), 1));
            break;
        case Field::Type::Quantity:
            writeText(bytesIn(takeBytes(reader), 1));
            break;
        case Field::Type::IntegerOrText:
            writeIntegerOrText(takeBytes(reader));
            break;
        case Field::Type::Message:
        case Field::Type::Inline:
            writeObject(takeBytes(reader), field.shape);
            break;
        }
        json += ',';
    }

    void writeTime(qint64 seconds)
    {
        constexpr qint64 endOfYear9999 = 253'402'300'799;
        const std::chrono::sys_seconds time{std::chrono::seconds(std::clamp<qint64>(seconds, 0, endOfYear9999))};
        std::format_to(std::back_inserter(json), R"("{:%FT%TZ}")", time);
    }

    void writeIntegerOrText(QByteArrayView message)
    {
        if (integerIn(message, 1) == 0)
            json += std::to_string(integerIn(message, 2));
        else
            writeText(bytesIn(message, 3));
    }

    void writeText(QByteArrayView text)
    {
        // Kubelet cuts a container's last words off at any byte.
        if (!text.isValidUtf8()) {
            writeText(QString::fromUtf8(text).toUtf8());
            return;
        }
        const auto needsEscape = [](char byte) { return byte == '"' || byte == '\\' || uchar(byte) < ' '; };
        json += '"';
        for (const char *start = text.begin(); start != text.end();) {
            const char *special = std::find_if(start, text.end(), needsEscape);
            json.append(start, special);
            if (special == text.end())
                break;
            if (uchar(*special) < ' ')
                std::format_to(std::back_inserter(json), R"(\u{:04x})", int(*special));
            else
                json.append({'\\', *special});
            start = special + 1;
        }
        json += '"';
    }
};

} // namespace

QByteArray asJson(QByteArrayView message, const Shape &shape)
{
    try {
        JsonWriter writer;
        writer.json.reserve(message.size());
        writer.writeObject(message, shape);
        return QByteArray::fromStdString(writer.json);
    } catch (const protozero::exception &) {
        return {};
    }
}

std::optional<Envelope> Envelope::open(QByteArrayView body)
{
    if (!body.startsWith(magic))
        return std::nullopt;
    try {
        const QByteArrayView wrapper = body.sliced(magic.size());
        const QByteArrayView message = bytesIn(wrapper, 2);
        return message.isNull() ? std::nullopt : std::optional(Envelope{bytesIn(bytesIn(wrapper, 1), 2), message});
    } catch (const protozero::exception &) {
        return std::nullopt;
    }
}

std::optional<EnvelopeHead> EnvelopeHead::takeFrom(QByteArrayView &bytes)
{
    QByteArrayView rest = bytes.startsWith(magic) ? bytes.sliced(magic.size()) : QByteArrayView();
    const std::optional<RawField> type = RawField::takeFrom(rest);
    try {
        pbf_reader reader = readerOf(rest);
        if (!type || type->number != 1 || !reader.next() || reader.tag() != 2
            || reader.wire_type() != WireType::length_delimited)
            return std::nullopt;
        // The reader would refuse a length that goes beyond the bytes so far.
        const char *message = reader.data().data();
        const auto size = static_cast<qint64>(protozero::decode_varint(&message, rest.end()));
        const EnvelopeHead head{bytesIn(type->bytes, 2), size};
        bytes = {message, rest.end()};
        return head;
    } catch (const protozero::exception &) {
        return std::nullopt;
    }
}

std::optional<RawField> RawField::takeFrom(QByteArrayView &bytes)
{
    try {
        pbf_reader reader = readerOf(bytes);
        if (!reader.next())
            return std::nullopt;
        const RawField field{reader.tag(), takeBytes(reader)};
        bytes = {field.bytes.end(), bytes.end()};
        return field;
    } catch (const protozero::exception &) {
        return std::nullopt;
    }
}

} // namespace Pilothouse::Protobuf
