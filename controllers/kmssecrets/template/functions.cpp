#include "controllers/kmssecrets/template/functions.h"

namespace Pilothouse::Kms::Template {

const Function *findFunction(const QByteArray &name)
{
    static const Functions all = [] {
        Functions functions = builtInFunctions();
        functions.insert(sprigFunctions());
        functions.insert(certificateFunctions());
        return functions;
    }();
    const auto found = all.constFind(name);
    return found == all.cend() ? nullptr : &*found;
}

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

} // namespace Pilothouse::Kms::Template
