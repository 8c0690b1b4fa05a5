#pragma once

#include "core/base/result.h"

#include <QCommandLineParser>

namespace Pilothouse {

/// Commands that take a flag of one name share its definition, since flags may stand before the command.
struct Flag
{
    QString name;
    QString valueName;
    QString help;
    QString shortName = {};
};

enum class OutputFormat { Text, Json, Yaml, Markdown, GitHub, Dot, Svg, Png };

inline const Flag outputFlag{u"output"_s, u"FORMAT"_s,
                             u"text or json; render: yaml, github; diff: markdown, github; graph: dot, svg, png"_s,
                             u"o"_s};
inline const Flag allContextsFlag{u"all-contexts"_s, {}, u"status, fleet: every context of the kubeconfig"_s};
inline const Flag exitCodeFlag{u"exit-code"_s, {}, u"plan, diff: exit with 1 if there is any change"_s};
inline const Flag yesFlag{
    u"yes"_s, {}, u"Confirm deletions; for run, that the cluster's own controller is not running"_s, u"y"_s};

/// What was typed for one command.
class Arguments
{
public:
    /// \a synopsis is the command's name, and the form of its operands.
    Arguments(const QCommandLineParser &parser, QString synopsis);

    /// The words after the command's name.
    [[nodiscard]] QStringList operands() const { return m_parser.positionalArguments().mid(1); }
    [[nodiscard]] bool has(const Flag &flag) const { return m_parser.isSet(flag.name); }
    [[nodiscard]] QString value(const Flag &flag) const { return m_parser.value(flag.name); }
    [[nodiscard]] QStringList values(const Flag &flag) const { return m_parser.values(flag.name); }
    /// Text, JSON, or one of \a others.
    [[nodiscard]] Result<OutputFormat> output(const QList<OutputFormat> &others = {}) const;

    /// An unset shell variable must not change what a command is about.
    [[nodiscard]] Result<> refuseEmpty(const QList<Flag> &flags) const;
    /// For flags that mean nothing without \a needed.
    [[nodiscard]] Result<> refuseWithout(const Flag &needed, const QList<Flag> &flags) const;
    /// For a flag that goes with one controller only.
    [[nodiscard]] Result<> refuseUnlessFor(const QString &controller, const Flag &flag) const;
    [[nodiscard]] std::unexpected<Error> wrongOperands() const;

private:
    const QCommandLineParser &m_parser;
    QString m_synopsis;
};

std::unexpected<Error> misuse(const QString &problem);
Result<> requireOneOf(const QString &value, const QStringList &choices, const QString &noun);
/// For checks that do not depend on each other.
Result<> firstFailureOf(std::initializer_list<Result<>> checks);

} // namespace Pilothouse
