#include "app/cli/arguments.h"

#include <QMap>

namespace Pilothouse {

Arguments::Arguments(const QCommandLineParser &parser, QString synopsis)
    : m_parser(parser)
    , m_synopsis(std::move(synopsis))
{
}

Result<OutputFormat> Arguments::output(const QList<OutputFormat> &others) const
{
    using enum OutputFormat;
    if (!has(outputFlag))
        return Text;
    const QMap<OutputFormat, QString> names{{Text, u"text"_s},         {Json, u"json"_s},     {Yaml, u"yaml"_s},
                                            {Markdown, u"markdown"_s}, {GitHub, u"github"_s}, {Dot, u"dot"_s},
                                            {Svg, u"svg"_s},           {Png, u"png"_s}};
    QStringList offered;
    for (const OutputFormat format : QList{Text, Json} + others)
        offered.append(names.value(format));
    const QString noun = u"a format of "_s + m_synopsis.section(u' ', 0, 0);
    return requireOneOf(value(outputFlag), offered, noun).transform([&] { return names.key(value(outputFlag)); });
}

Result<> Arguments::refuseEmpty(const QList<Flag> &flags) const
{
    for (const Flag &flag : flags) {
        if (has(flag) && value(flag).isEmpty())
            return misuse(u"--%1 is empty."_s.arg(flag.name));
    }
    return {};
}

Result<> Arguments::refuseWithout(const Flag &needed, const QList<Flag> &flags) const
{
    for (const Flag &flag : flags) {
        if (has(flag) && !has(needed))
            return misuse(u"--%1 needs --%2."_s.arg(flag.name, needed.name));
    }
    return {};
}

Result<> Arguments::refuseUnlessFor(const QString &controller, const Flag &flag) const
{
    if (has(flag) && operands().value(0) != controller)
        return misuse(u"--%1 does not go with %2."_s.arg(flag.name, operands().value(0)));
    return {};
}

std::unexpected<Error> Arguments::wrongOperands() const
{
    return misuse(u"Usage: pilothouse "_s + m_synopsis);
}

std::unexpected<Error> misuse(const QString &problem)
{
    return failure(Error::Kind::BadInput, problem, u"See pilothouse --help."_s);
}

Result<> requireOneOf(const QString &value, const QStringList &choices, const QString &noun)
{
    if (choices.contains(value))
        return {};
    return misuse(u"\"%1\" is not %2. Choose from: %3."_s.arg(value, noun, choices.join(u", ")));
}

Result<> firstFailureOf(std::initializer_list<Result<>> checks)
{
    for (const Result<> &check : checks) {
        if (!check)
            return check;
    }
    return {};
}

} // namespace Pilothouse
