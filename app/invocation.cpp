#include "app/invocation.h"

#include "app/settings.h"
#include "controllers/kustomizations/build/variables.h"
#include "core/base/text.h"

#include <QCommandLineParser>

namespace Pilothouse {
namespace {

struct CommandSpec
{
    Command command;
    QString name;
    QString operands;
    QString help;
    QStringList formats = {};
};

struct OptionSpec
{
    QStringList names; ///< The long one last.
    QString valueName;
    QString help;
    QList<Command> commands = {}; ///< Empty if it goes with all.
};

/// In the order of OutputFormat.
const QStringList formatNames = u"text json yaml markdown dot svg png"_s.split(u' ');

QList<CommandSpec> commandSpecs()
{
    const QStringList json{u"text"_s, u"json"_s};
    return {
        {Command::Window, {}, {}, u"Open the window"_s},
        {Command::Status, u"status"_s, u"CONTROLLER"_s, u"Print the controller's table"_s, json},
        {Command::Plan, u"plan"_s, u"CONTROLLER [NS/NAME]"_s, u"Print what a reconcile would do"_s, json},
        {Command::Reconcile, u"reconcile"_s, u"CONTROLLER (NS/NAME | --all)"_s,
         u"Do it, and follow it to its outcome"_s, json},
        {Command::Run, u"run"_s, u"CONTROLLER..."_s, u"Automatic mode, until SIGINT or SIGTERM"_s},
        {Command::Render, u"render"_s, u"ENTRY"_s, u"Render a checkout as Flux would, with no cluster"_s,
         json + QStringList{u"yaml"_s}},
        {Command::Diff, u"diff"_s, u"ENTRY --base REF"_s, u"Print the objects that differ from a Git ref"_s,
         json + QStringList{u"markdown"_s}},
        {Command::Graph,
         u"graph"_s,
         {},
         u"Print the Kustomization graph"_s,
         json + QStringList{u"dot"_s, u"svg"_s, u"png"_s}},
        {Command::Why, u"why"_s, u"[KIND/]NS/NAME"_s, u"Print the chain to each first cause"_s, json},
    };
}

QList<OptionSpec> optionSpecs()
{
    using enum Command;
    const QList<Command> rendering{Window, Render, Diff, Graph, Why};
    const QList<Command> applying{Plan, Reconcile, Run};
    QList<OptionSpec> specs{
        {{u"kubeconfig"_s}, u"FILE"_s, u"Use this kubeconfig, in place of KUBECONFIG or ~/.kube/config"_s},
        {{u"context"_s}, u"NAME"_s, u"Use this context, in place of the current one"_s},
        {{u"n"_s, u"namespace"_s}, u"NAME"_s, u"Only this namespace, or for run a,b; the default is all"_s},
        {{u"o"_s, u"output"_s},
         u"FORMAT"_s,
         u"text or json; render: yaml; diff: markdown; graph: dot, svg, png"_s,
         {Status, Plan, Reconcile, Render, Diff, Graph, Why}},
        {{u"view"_s}, u"NAME"_s, u"Open on a controller's page, checkout, overview or activity"_s, {Window}},
        {{u"screenshot"_s}, u"FILE"_s, u"Save a picture of the window once it has loaded, and exit"_s, {Window}},
        {{u"all"_s}, {}, u"reconcile: every object"_s, {Reconcile}},
        {{u"y"_s, u"yes"_s}, {}, u"Confirm deletions; for run, that no counterpart is running"_s, {Reconcile, Run}},
        {{u"with-source"_s}, {}, u"kustomizations: have Flux fetch the source first"_s, {Plan, Reconcile}},
        {{u"local"_s}, {}, u"kustomizations: apply from here, in place of asking Flux"_s, applying},
        {{u"with-dependencies"_s}, {}, u"--local: first apply all that it needs"_s, {Plan, Reconcile}},
        {{u"commit"_s}, u"REF"_s, u"--local: this commit of --repo, in place of its working tree"_s, applying},
        {{u"override"_s},
         u"NAME"_s,
         u"--local: this Kustomization may differ from the cluster's; repeatable"_s,
         applying},
        {{u"remote-context"_s},
         u"MAP=NAME"_s,
         u"--local: your context for a kubeConfig's ConfigMap; repeatable"_s,
         applying},
        {{u"continue-anyway"_s}, {}, u"--local: pass over health checks that cannot be evaluated"_s, {Reconcile, Run}},
        {{u"rotate"_s}, {}, u"dockercfg: replace the account's token and pull Secret"_s, {Plan, Reconcile}},
        {{u"failing-pulls"_s}, {}, u"status dockercfg: the pods that are failing to pull"_s, {Status}},
        {{u"timeout"_s}, u"DURATION"_s, u"reconcile: give up after this long, such as 90s; at most 5m"_s, {Reconcile}},
        {{u"dry-run"_s}, {}, u"plan: have the server check each step, storing nothing"_s, {Plan}},
        {{u"exit-code"_s}, {}, u"plan, diff: exit with 1 if there is any change"_s, {Plan, Diff}},
        {{u"repo"_s},
         u"ENTRY"_s,
         u"Use this checkout: a cluster's folder, or the repository's"_s,
         QList{Window, Graph, Why} + applying},
        {{u"root"_s}, u"FOLDER"_s, u"The folder that spec.path starts from"_s, rendering + applying},
        {{u"source"_s},
         u"ID=FOLDER"_s,
         u"The folder of another source, KIND/NS/NAME; repeatable"_s,
         rendering + applying},
        {{u"var"_s}, u"NAME=VALUE"_s, u"A variable that exists only in the cluster; repeatable"_s, rendering},
        {{u"base"_s}, u"REF"_s, u"The Git ref to compare the checkout with"_s, {Window, Diff}},
        {{u"changed-since"_s}, u"REF"_s, u"render: only what has changed since this Git ref"_s, {Render}},
        {{u"show-secrets"_s}, {}, u"render: print the values of the checkout's Secrets"_s, {Render}},
        {{u"allow-remote-bases"_s},
         {},
         u"Let kustomize fetch what build files name by address"_s,
         rendering + applying},
        {{u"no-cache"_s}, {}, u"Neither read nor write the cache of builds"_s, rendering},
    };
    for (const Tunable &tunable : tunables()) {
        const QString fallback =
            tunable.fallback.isEmpty() ? QString() : u"; \"%1\" unless set"_s.arg(tunable.fallback);
        specs.append({{tunable.name}, tunable.valueName, tunable.help + fallback});
    }
    specs.append({{u"h"_s, u"help"_s}, {}, u"Print this help"_s});
    specs.append({{u"version"_s}, {}, u"Print the version"_s});
    return specs;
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

Result<CommandSpec> commandNamed(const QString &name)
{
    QStringList names;
    for (const CommandSpec &spec : commandSpecs()) {
        if (spec.name == name)
            return spec;
        names.append(spec.name);
    }
    return failure(requireOneOf(name, names.sliced(1), u"a command"_s).error());
}

Result<> readOperands(Invocation &invocation, const CommandSpec &spec, QStringList operands)
{
    using enum Command;
    const Command command = spec.command;
    const auto usage = [&spec] { return misuse(u"Usage: pilothouse %1 %2"_s.arg(spec.name, spec.operands)); };
    if (command == Render || command == Diff) {
        invocation.repository.entry = operands.value(0);
        const bool isComplete = !operands.value(0).isEmpty() && (command == Render || !invocation.base.isEmpty());
        return isComplete && operands.size() == 1 ? Result<>() : usage();
    }
    if (command == Run)
        invocation.controllers = std::exchange(operands, {});
    else if (spec.operands.startsWith(u"CONTROLLER") && !operands.isEmpty())
        invocation.controllers.append(operands.takeFirst());
    if ((command == Plan || command == Reconcile || command == Why) && !operands.isEmpty()) {
        invocation.object = operands.takeFirst();
        if (invocation.object.isEmpty() || invocation.object.count(u'/') > (command == Why ? 2 : 1))
            return usage();
    }

    const bool lacksController = spec.operands.startsWith(u"CONTROLLER") && invocation.controllers.isEmpty();
    const bool needsOneTarget = command == Reconcile || command == Why;
    if (!operands.isEmpty() || lacksController || (needsOneTarget && invocation.all != invocation.object.isEmpty()))
        return usage();
    invocation.controllers.removeDuplicates();
    for (const QString &name : std::as_const(invocation.controllers)) {
        if (Result<> known = requireOneOf(name, controllerNames(), u"a controller"_s); !known)
            return known;
    }
    return {};
}

Result<> readOptions(Invocation &invocation, const CommandSpec &spec, const QCommandLineParser &parser)
{
    for (const OptionSpec &option : optionSpecs()) {
        const QString &name = option.names.last();
        if (parser.isSet(name) && !option.commands.isEmpty() && !option.commands.contains(spec.command))
            return misuse(u"--%1 does not go with %2."_s.arg(name, spec.name.isEmpty() ? u"the window"_s : spec.name));
    }
    // An unset shell variable must not widen a write to every namespace, or turn it to the current context.
    for (const QString &name : {u"kubeconfig"_s, u"context"_s, u"namespace"_s}) {
        if (invocation.writes() && parser.isSet(name) && parser.value(name).isEmpty())
            return misuse(u"--%1 is empty."_s.arg(name));
    }
    invocation.kubeconfig = parser.value(u"kubeconfig"_s);
    invocation.context = parser.value(u"context"_s);
    invocation.namespaceName = parser.value(u"namespace"_s);
    invocation.view = parser.value(u"view"_s);
    invocation.screenshot = parser.value(u"screenshot"_s);
    invocation.all = parser.isSet(u"all"_s);
    invocation.yes = parser.isSet(u"yes"_s);
    invocation.exitCode = parser.isSet(u"exit-code"_s);
    invocation.dryRun = parser.isSet(u"dry-run"_s);
    if (parser.isSet(u"with-source"_s))
        invocation.action = u"ask-with-source"_s;
    if (parser.isSet(u"rotate"_s))
        invocation.action = u"rotate"_s;
    invocation.listsFailingPulls = parser.isSet(u"failing-pulls"_s);
    for (const Tunable &tunable : tunables()) {
        if (!tunable.isRepeatable && parser.values(tunable.name).size() > 1)
            return misuse(
                u"--%1 is given more than once, and takes one %2."_s.arg(tunable.name, tunable.valueName.toLower()));
        if (parser.isSet(tunable.name))
            invocation.flags.insert(tunable.name, tunable.isRepeatable ? parser.values(tunable.name).join(u' ')
                                                                       : parser.value(tunable.name));
    }

    if (parser.isSet(u"timeout"_s)) {
        const std::optional<Duration> timeout = parseTimeout(parser.value(u"timeout"_s));
        if (!timeout)
            return misuse(u"--timeout takes a duration from 1s to 5m, such as 90s or 2m."_s);
        invocation.timeout = *timeout;
        invocation.hasTimeout = true;
    }
    if (parser.isSet(u"output"_s)) {
        const QString format = parser.value(u"output"_s);
        if (Result<> known = requireOneOf(format, spec.formats, u"a format of "_s + spec.name); !known)
            return known;
        invocation.output = static_cast<OutputFormat>(formatNames.indexOf(format));
    }
    const QStringList views = controllerNames() + QStringList{u"checkout"_s, u"overview"_s, u"activity"_s};
    return parser.isSet(u"view"_s) ? requireOneOf(invocation.view, views, u"a view"_s) : Result<>();
}

Result<> readCheckoutOptions(Invocation &invocation, const QCommandLineParser &parser)
{
    // An unset shell variable must not turn a question about a checkout into one about the cluster.
    for (const QString &name : {u"repo"_s, u"root"_s, u"base"_s, u"changed-since"_s, u"commit"_s}) {
        if (parser.isSet(name) && parser.value(name).isEmpty())
            return misuse(u"--%1 is empty."_s.arg(name));
    }
    const bool hasEntry =
        parser.isSet(u"repo"_s) || invocation.command == Command::Render || invocation.command == Command::Diff;
    for (const QString &name : {u"root"_s, u"source"_s, u"var"_s, u"commit"_s}) {
        if (parser.isSet(name) && !hasEntry)
            return misuse(u"--%1 needs --repo."_s.arg(name));
    }
    const auto variables = Flux::parseSuppliedVariables(parser.values(u"var"_s));
    const auto sources = Flux::parseSourceFolders(parser.values(u"source"_s));
    if (!variables || !sources)
        return failure(variables ? sources.error() : variables.error());
    invocation.repository = {parser.value(u"repo"_s), parser.value(u"root"_s), *sources};
    invocation.variables = *variables;
    invocation.base = parser.value(u"base"_s);
    invocation.changedSince = parser.value(u"changed-since"_s);
    invocation.usesCache = !parser.isSet(u"no-cache"_s);
    invocation.showsSecrets = parser.isSet(u"show-secrets"_s);
    invocation.allowsRemoteBases = parser.isSet(u"allow-remote-bases"_s);
    return {};
}

Result<> readLocalOptions(Invocation &invocation, const QCommandLineParser &parser)
{
    LocalApply &local = invocation.local;
    local.isOn = parser.isSet(u"local"_s);
    if (!local.isOn) {
        const bool mayBeLocal = invocation.writes() || invocation.command == Command::Plan;
        for (const QString &name :
             u"repo with-dependencies override remote-context continue-anyway allow-remote-bases"_s.split(u' ')) {
            if (mayBeLocal && parser.isSet(name))
                return misuse(u"--%1 needs --local."_s.arg(name));
        }
        return {};
    }
    if (!invocation.controllers.contains(u"kustomizations") || parser.isSet(u"with-source"_s))
        return misuse(u"--local goes only with kustomizations, and not with --with-source."_s);
    local.withDependencies = parser.isSet(u"with-dependencies"_s);
    local.continuesAnyway = parser.isSet(u"continue-anyway"_s);
    local.commit = parser.value(u"commit"_s);
    local.overridden = parser.values(u"override"_s);
    for (const QString &pair : parser.values(u"remote-context"_s)) {
        if (!isObjectName(pair.section(u'=', 0, 0)) || pair.section(u'=', 1).isEmpty())
            return misuse(u"--remote-context takes CONFIGMAP=CONTEXT."_s);
        local.remoteContexts.insert(pair.section(u'=', 0, 0), pair.section(u'=', 1));
    }
    if (invocation.command == Command::Run && parser.isSet(u"repo"_s)
        && (local.commit.isEmpty() || parser.isSet(u"source"_s)))
        return misuse(
            u"Saving a file must never deploy it, so run takes --repo only with --commit, and no --source."_s);
    return {};
}

Result<> checkNamespaces(const Invocation &invocation)
{
    const QString &chosen = invocation.namespaceName;
    const QStringList names = invocation.command == Command::Run ? chosen.split(u',') : QStringList{chosen};
    if (!chosen.isEmpty() && !std::ranges::all_of(names, isNamespaceName))
        return misuse(u"\"%1\" is not a valid namespace."_s.arg(chosen));
    if (const QString named = invocation.object.section(u'/', -2, -2);
        !chosen.isEmpty() && isNamespaceName(named) && named != chosen)
        return misuse(u"%1 is not in the namespace %2."_s.arg(invocation.object, chosen));
    for (const Feature &feature : features()) {
        const bool writesToAll = chosen.isEmpty() && (invocation.all || invocation.command == Command::Run);
        if (writesToAll && feature.info.needsNamespaces && invocation.controllers.contains(feature.info.name))
            return misuse(u"%1 writes only in namespaces that you choose. Name one with -n."_s.arg(feature.info.name));
    }
    return {};
}

Result<> checkControllerFlags(const Invocation &invocation, const QCommandLineParser &parser)
{
    const QMap<QString, QString> owners{
        {u"with-source"_s, u"kustomizations"_s}, {u"rotate"_s, u"dockercfg"_s}, {u"failing-pulls"_s, u"dockercfg"_s}};
    for (const auto &[flag, owner] : owners.asKeyValueRange()) {
        if (parser.isSet(flag) && invocation.controllers.value(0) != owner)
            return misuse(u"--%1 does not go with %2."_s.arg(flag, invocation.controllers.value(0)));
    }
    if (parser.isSet(u"rotate"_s) && invocation.object.isEmpty())
        return misuse(u"--rotate takes one account, as NS/NAME."_s);
    return {};
}

} // namespace

Result<Invocation> Invocation::parse(const QStringList &arguments)
{
    QCommandLineParser parser;
    for (const OptionSpec &option : optionSpecs())
        parser.addOption({option.names, option.help, option.valueName});
    if (!parser.parse(arguments))
        return misuse(parser.errorText());

    Invocation invocation;
    const QStringList words = parser.positionalArguments();
    if (parser.isSet(u"help"_s) || parser.isSet(u"version"_s) || words.value(0) == u"help") {
        invocation.command = parser.isSet(u"version"_s) ? Command::Version : Command::Help;
        return invocation;
    }
    const Result<CommandSpec> spec = commandNamed(words.value(0));
    if (!spec)
        return failure(spec.error());
    invocation.command = spec->command;
    return readOptions(invocation, *spec, parser)
        .and_then([&] { return readCheckoutOptions(invocation, parser); })
        .and_then([&] { return readOperands(invocation, *spec, words.mid(1)); })
        .and_then([&] { return readLocalOptions(invocation, parser); })
        .and_then([&] { return checkNamespaces(invocation); })
        .and_then([&] { return checkControllerFlags(invocation, parser); })
        .transform([&] { return invocation; });
}

Flux::BuildOptions Invocation::buildOptions(const TunableValues &tuning) const
{
    Flux::BuildOptions options = tunedBuildOptions(tuning);
    options.cacheFolder = usesCache ? renderCacheFolder() : QString();
    options.supplied = variables;
    options.showsSecrets = showsSecrets;
    options.allowsRemoteBases = allowsRemoteBases;
    return options;
}

QString helpText()
{
    QString text =
        u"Pilothouse shows what is wrong in a cluster, the first cause, and exactly what Reconcile will change.\n"
        "\nCommands:\n"_s;
    for (const CommandSpec &spec : commandSpecs())
        text += u"  %1%2\n"_s.arg(u"pilothouse %1 %2"_s.arg(spec.name, spec.operands).leftJustified(52), spec.help);
    text += u"\nControllers: %1\n\nOptions:\n"_s.arg(controllerNames().join(u", "));
    for (const OptionSpec &option : optionSpecs()) {
        const QString shortName = option.names.size() > 1 ? u"-%1, "_s.arg(option.names.first()) : u"    "_s;
        text += u"  %1%2\n"_s.arg(
            u"%1--%2 %3  "_s.arg(shortName, option.names.last(), option.valueName).leftJustified(33), option.help);
    }
    return text
           + u"\nExit status:\n"_s
             "  0  Done, and nothing that was reported is failed or blocked\n"
             "  1  Something is failed or blocked, a reconcile timed out, or --exit-code found a change\n"
             "  2  The command could not do its job: usage, kubeconfig, connection, rights\n"_s;
}

} // namespace Pilothouse
