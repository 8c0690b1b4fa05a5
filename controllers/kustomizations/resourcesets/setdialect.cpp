#include "controllers/kustomizations/resourcesets/setdialect.h"

#include "core/gotemplate/format.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

using GoTemplate::Value;

/// Lower-case words of ASCII letters and digits, as many as fit in a label.
QByteArray slugOf(const QByteArray &text)
{
    constexpr qsizetype longest = 63;
    static const QRegularExpression dropped(uR"([\p{Mn}'"\x{2019}])"_s);
    static const QRegularExpression separators(u"[^a-z0-9_]+"_s);
    static const QRegularExpression ends(uR"(\A[-_]+|[-_]+\z)"_s);
    QString slug = QString::fromUtf8(text).normalized(QString::NormalizationForm_KD).toLower().remove(dropped);
    slug.replace(u'&', u"and"_s).replace(u'@', u"at"_s).replace(separators, u"-"_s).remove(ends);
    const qsizetype lastBreak = slug.lastIndexOf(u'-', longest);
    return (slug.size() <= longest ? slug : slug.first(lastBreak > 0 ? lastBreak : longest)).toLatin1();
}

GoTemplate::Functions functionsOfSets()
{
    GoTemplate::Functions functions = GoTemplate::builtInFunctions();
    functions.insert(GoTemplate::sprigFunctions());
    functions.insert(GoTemplate::sprigDataFunctions());
    functions.remove("fromYaml");
    // Unlike Helm's, it keeps the last line feed.
    const auto toYaml = [plain = functions.value("toYaml")](const Value &value) {
        return QByteArray(GoTemplate::asText(plain.call({value})) + '\n');
    };
    functions.insert("toYaml", GoTemplate::typed(toYaml));
    functions.insert("mustToYaml", GoTemplate::typed(toYaml));
    functions.insert("slugify", GoTemplate::typed(slugOf));
    return functions;
}

} // namespace

GoTemplate::Dialect dialectOfSets(const QJsonObject &input)
{
    static const GoTemplate::Functions shared = functionsOfSets();
    GoTemplate::Dialect dialect{shared, "<<", ">>", true};
    // Made on the first call, where a limit that it passes is reported like any other.
    const auto inputs = [input, value = std::optional<Value>()](const Value::List &arguments) mutable {
        GoTemplate::requireCount(arguments, 0, 0);
        if (!value)
            value = GoTemplate::fromJson(input, GoTemplate::WholeNumbers::AsIntegers);
        return *value;
    };
    dialect.functions.insert("inputs", {.call = inputs, .isLookUp = true});
    return dialect;
}

} // namespace Pilothouse::Flux
