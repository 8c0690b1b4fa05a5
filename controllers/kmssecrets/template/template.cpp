#include "controllers/kmssecrets/template/template.h"

#include "controllers/kmssecrets/template/certificates.h"

namespace Pilothouse::Kms::Template {

using namespace GoTemplate;

const Dialect &dialect()
{
    static const Dialect operators = [] {
        Functions functions = builtInFunctions();
        functions.insert(sprigFunctions());
        functions.insert(certificateFunctions());
        functions.insert("encodeBase64", functions.value("b64enc"));
        functions.insert("decodeBase64ToBytes",
                         typed([](const QByteArray &text) { return Value::Bytes{decodedBase64(text)}; }));
        return Dialect{.functions = functions,
                       .maxOutput = qsizetype(1) << 20,
                       .excessiveOutput = u"its output is larger than 1 MiB, which is all that a Secret holds"_s};
    }();
    return operators;
}

Result<QByteArray> render(const QByteArray &text, const QMap<QString, QByteArray> &values, const QString &secretPath)
{
    try {
        Value::Map dot;
        for (const auto &[name, value] : values.asKeyValueRange())
            dot.insert(name.toUtf8(), Value::Record{{{"Value", value}, {"SecretPath", secretPath.toUtf8()}}});
        return run(text, dot, dialect());
    } catch (const Fault &tooLarge) {
        return failure(Error::Kind::Refused, u"line 1, column 1: "_s + tooLarge.message);
    }
}

} // namespace Pilothouse::Kms::Template
