#include "app/commandline.h"

#include "app/cli/selection.h"
#include "app/commands/commands.h"
#include "app/features/features.h"

#include <QCoreApplication>

namespace Pilothouse {
namespace {

const Flag kubeconfigFlag{u"kubeconfig"_s, u"FILE"_s,
                          u"Use this kubeconfig, in place of KUBECONFIG or ~/.kube/config"_s};
const Flag contextFlag{u"context"_s, u"NAME"_s,
                       u"Use this context, in place of the current one; status and fleet take several"_s};
const Flag namespaceFlag{u"namespace"_s, u"NAME"_s, u"Only this namespace, or for run a,b; the default is all"_s,
                         u"n"_s};
const Flag verboseFlag{u"verbose"_s, {}, u"Log requests, watches and queue decisions to standard error"_s, u"v"_s};
const Flag helpFlag{u"help"_s, {}, u"Print this help"_s, u"h"_s};
const Flag versionFlag{u"version"_s, {}, u"Print the version"_s};

const QList<Command> &commands()
{
    static const QList<Command> all{windowCommand(), statusCommand(),  planCommand(),  reconcileCommand(),
                                    runCommand(),    renderCommand(),  diffCommand(),  graphCommand(),
                                    whyCommand(),    historyCommand(), blameCommand(), timelineCommand(),
                                    fleetCommand()};
    return all;
}

Flag flagOf(const Tunable &tunable)
{
    const QString fallback = tunable.fallback.isEmpty() ? QString() : u"; \"%1\" unless set"_s.arg(tunable.fallback);
    return {tunable.name, tunable.valueName, tunable.help + fallback};
}

QList<Flag> allFlags()
{
    QList<Flag> flags{kubeconfigFlag, contextFlag, namespaceFlag, outputFlag, verboseFlag};
    for (const Command &command : commands()) {
        for (const Flag &flag : command.flags) {
            if (!std::ranges::contains(flags, flag.name, &Flag::name))
                flags.append(flag);
        }
    }
    for (const Tunable &tunable : tunables())
        flags.append(flagOf(tunable));
    return flags << helpFlag << versionFlag;
}

Result<Command> commandNamed(const QString &name)
{
    QStringList names;
    for (const Command &command : commands()) {
        if (command.name == name)
            return command;
        names.append(command.name);
    }
    return failure(requireOneOf(name, names.sliced(1), u"a command"_s).error());
}

Result<> refuseOthersFlags(const Arguments &arguments, const Command &command)
{
    const QString name = command.name.isEmpty() ? u"the window"_s : command.name;
    for (const Command &other : commands()) {
        for (const Flag &flag : other.flags) {
            if (arguments.has(flag) && !std::ranges::contains(command.flags, flag.name, &Flag::name))
                return misuse(u"--%1 does not go with %2."_s.arg(flag.name, name));
        }
    }
    return {};
}

Result<Invocation> readInvocation(const Arguments &arguments, const Command &command)
{
    // Left empty, these would widen a write to every namespace, or turn it to the current context.
    if (const Result<> given = arguments.refuseEmpty({kubeconfigFlag, contextFlag, namespaceFlag});
        command.writes && !given)
        return failure(given.error());
    if (arguments.has(allContextsFlag) && arguments.has(contextFlag))
        return misuse(u"Give either --context or --all-contexts."_s);
    const QString chosen = arguments.value(namespaceFlag);
    const QStringList namespaces = command.takesSeveralNamespaces ? chosen.split(u',') : QStringList{chosen};
    if (!chosen.isEmpty() && !std::ranges::all_of(namespaces, isNamespaceName))
        return misuse(u"\"%1\" is not a valid namespace."_s.arg(chosen));

    TunableValues flags;
    for (const Tunable &tunable : tunables()) {
        QStringList values = arguments.values(flagOf(tunable));
        if (tunable.isAddress)
            values.replaceInStrings(u" "_s, u"%20"_s);
        if (!tunable.isRepeatable && values.size() > 1)
            return misuse(
                u"--%1 is given more than once, and takes one %2."_s.arg(tunable.name, tunable.valueName.toLower()));
        if (!values.isEmpty())
            flags.insert(tunable.name, values.join(u' '));
    }
    return Invocation{.kubeconfig = arguments.value(kubeconfigFlag),
                      .context = arguments.value(contextFlag),
                      .namespaceName = chosen,
                      .flags = flags,
                      .isVerbose = arguments.has(verboseFlag),
                      .writes = command.writes,
                      .contexts = arguments.values(contextFlag),
                      .takesAllContexts = arguments.has(allContextsFlag)};
}

QString helpText()
{
    QString text =
        u"Pilothouse shows what is wrong in a cluster, the first cause, and exactly what Reconcile will change.\n"
        "\nCommands:\n"_s;
    for (const Command &command : commands())
        text += u"  %1%2\n"_s.arg(u"pilothouse %1 %2  "_s.arg(command.name, command.operands).leftJustified(52),
                                  command.help);
    text += u"\nControllers: %1\n\nOptions:\n"_s.arg(tableNames().join(u", "));
    for (const Flag &flag : allFlags()) {
        const QString shortName = flag.shortName.isEmpty() ? u"    "_s : u"-%1, "_s.arg(flag.shortName);
        text +=
            u"  %1%2\n"_s.arg(u"%1--%2 %3  "_s.arg(shortName, flag.name, flag.valueName).leftJustified(33), flag.help);
    }
    return text
           + u"\nExit status:\n"_s
             "  0  Done, and nothing that was reported is failed or blocked\n"
             "  1  Something is failed or blocked, a reconcile timed out, or --exit-code found a change\n"
             "  2  The command could not do its job: usage, kubeconfig, connection, rights\n"_s;
}

} // namespace

Result<CommandLine> CommandLine::parse(const QStringList &words)
{
    QCommandLineParser parser;
    for (const Flag &flag : allFlags()) {
        const QStringList names =
            flag.shortName.isEmpty() ? QStringList{flag.name} : QStringList{flag.shortName, flag.name};
        parser.addOption({names, flag.help, flag.valueName});
    }
    if (!parser.parse(words))
        return misuse(parser.errorText());
    const QString name = parser.positionalArguments().value(0);
    if (parser.isSet(versionFlag.name))
        return CommandLine{.answer = u"pilothouse "_s + QCoreApplication::applicationVersion()};
    if (parser.isSet(helpFlag.name) || name == u"help")
        return CommandLine{.answer = helpText()};

    const Result<Command> command = commandNamed(name);
    if (!command)
        return failure(command.error());
    const Arguments arguments(parser, command->name + u' ' + command->operands);
    if (const Result<> fits = refuseOthersFlags(arguments, *command); !fits)
        return failure(fits.error());
    const Result<Invocation> invocation = readInvocation(arguments, *command);
    if (!invocation)
        return failure(invocation.error());
    const Result<Job> job = command->prepare(arguments, *invocation);
    if (!job)
        return failure(job.error());
    return CommandLine{*invocation, *job};
}

} // namespace Pilothouse
