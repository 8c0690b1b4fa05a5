#include "core/gotemplate/functions.h"

namespace Pilothouse::GoTemplate {

void requireCount(const Value::List &arguments, qsizetype least, qsizetype most)
{
    if (arguments.size() < least || arguments.size() > most)
        throw Fault{u"it was given too %1 arguments"_s.arg(arguments.size() < least ? u"few" : u"many")};
}

const Value::List &itemsOf(const Value &list)
{
    return argumentAs<Value::List>(list);
}

std::optional<QByteArray> fromBase64(QByteArray text)
{
    text.replace("\r", "").replace("\n", "");
    const auto decoded = QByteArray::fromBase64Encoding(text, QByteArray::AbortOnBase64DecodingErrors);
    return decoded && text.size() % 4 == 0 ? std::optional(*decoded) : std::nullopt;
}

QByteArray decodedBase64(const QByteArray &text)
{
    if (const std::optional<QByteArray> bytes = fromBase64(text))
        return *bytes;
    throw Fault{u"its argument is not base64"_s};
}

} // namespace Pilothouse::GoTemplate
