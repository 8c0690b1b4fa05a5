#include "controllers/kustomizations/apply/cluster/fluxflags.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

bool isTrue(const QString &text)
{
    return QStringList{u"1"_s, u"t"_s, u"true"_s}.contains(text.trimmed(), Qt::CaseInsensitive);
}

/// Whether \a word is a script that starts the controller, or may set one of our flags from a variable.
bool hidesFlags(const QString &word)
{
    static const QRegularExpression hiding(uR"(\s--\w|\A[^=]*\$[({])"_s);
    return hiding.match(word).hasMatch();
}

/// The word after a switch is the next flag, and no value.
bool isFromVariable(const QString &value)
{
    return value.contains(u'$') && !value.startsWith(u"--");
}

} // namespace

QStringList ControllerArguments::values(const QString &flag) const
{
    QStringList found;
    for (qsizetype i = 0; i < words.size(); ++i) {
        if (words[i].startsWith(flag + u'='))
            found.append(words[i].sliced(flag.size() + 1));
        else if (words[i] == flag)
            found.append(words.value(++i));
    }
    return found;
}

QString ControllerArguments::value(const QString &flag) const
{
    const QStringList all = values(flag);
    return all.isEmpty() ? QString() : all.last();
}

std::optional<bool> ControllerArguments::switchOf(const QString &flag) const
{
    std::optional<bool> isOn;
    for (const QString &word : words) {
        if (word == flag || word.startsWith(flag + u'='))
            isOn = word == flag || isTrue(word.section(u'=', 1));
    }
    return isOn;
}

std::optional<bool> ControllerArguments::gate(const QString &name) const
{
    std::optional<bool> isOn;
    for (const QString &setting : values(u"--feature-gates"_s).join(u',').split(u',')) {
        if (setting.section(u'=', 0, 0).trimmed() == name)
            isOn = isTrue(setting.section(u'=', 1));
    }
    return isOn;
}

std::optional<FluxFlags> FluxFlags::of(const ControllerArguments &arguments, const Profile &profile)
{
    const QString account = u"--default-service-account"_s;
    const QString stageKinds = u"--custom-apply-stage-kinds"_s;
    const QString managers = u"--override-manager"_s;
    const QString confinement = u"--no-cross-namespace-refs"_s;
    if (std::ranges::any_of(arguments.words, hidesFlags))
        return std::nullopt;
    for (const QString &flag : {account, stageKinds, managers, confinement, u"--feature-gates"_s}) {
        if (std::ranges::any_of(arguments.values(flag), isFromVariable))
            return std::nullopt;
    }

    FluxFlags flags{profile};
    if (const std::optional<bool> isStrict = arguments.gate(u"StrictPostBuildSubstitutions"_s))
        flags.profile.strict = isStrict;
    flags.defaultServiceAccount = arguments.value(account);
    for (const QString &kind : arguments.value(stageKinds).remove(u' ').split(u',', Qt::SkipEmptyParts))
        flags.earlyKinds.append({kind.section(u'/', -2, -2), kind.section(u'/', -1)});
    flags.overriddenManagers = arguments.values(managers);
    flags.confinesReferences = arguments.switchOf(confinement).value_or(false);
    flags.addsReadyExpr = arguments.gate(u"AdditiveCELDependencyCheck"_s).value_or(false);
    flags.failsFast = !arguments.gate(u"DisableFailFastBehavior"_s).value_or(false);
    return flags;
}

std::optional<FluxFlags> FluxFlags::stated(const QString &text, Profile profile)
{
    // Only flags that bear on an apply are accepted, so that a misspelt one is not passed over.
    static const QRegularExpression form(
        uR"(\Av?(2\.\d{1,2}(?:\.\d{1,2})?))"
        R"(( --(default-service-account|custom-apply-stage-kinds|override-manager|feature-gates)[= ][^- ]\S*)"
        R"(| --no-cross-namespace-refs(=true|=false)?)*\z)"_s);
    const QString words = text.simplified();
    const QRegularExpressionMatch match = form.match(words);
    if (!match.hasMatch())
        return std::nullopt;
    profile.version = QVersionNumber::fromString(match.captured(1));
    std::optional<FluxFlags> flags = of({words.split(u' ').sliced(1)}, profile);
    if (flags)
        flags->assumption = u"Flux is taken to be as --assume-flux says: %1."_s.arg(words);
    return flags;
}

} // namespace Pilothouse::Flux
