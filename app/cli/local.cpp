#include "app/cli/local.h"

#include "app/features/kustomizationsfeature.h"
#include "core/base/text.h"

namespace Pilothouse {
namespace {

using Flux::Chain;

const Flag commitFlag{u"commit"_s, u"REF"_s, u"--local: this commit of --repo, in place of its working tree"_s};
const Flag overrideFlag{u"override"_s, u"NAME"_s,
                        u"--local: this Kustomization may differ from the cluster's; repeatable"_s};
const Flag remoteContextFlag{u"remote-context"_s, u"MAP=NAME"_s,
                             u"--local: your context for a kubeConfig's ConfigMap; repeatable"_s};

Result<Flux::Accesses::Contexts> remoteContextsOf(const LocalOptions &local, const Invocation &invocation)
{
    const auto source = KubeconfigSource::locate(invocation.kubeconfig, QProcessEnvironment::systemEnvironment());
    Flux::Accesses::Contexts contexts;
    for (const auto &[configMap, name] : local.remoteContexts.asKeyValueRange()) {
        const auto resolve = [&](const Kubeconfig &kubeconfig) { return ContextConfig::resolve(kubeconfig, name); };
        const Result<ContextConfig> config = Kubeconfig::load(source).and_then(resolve);
        if (!config)
            return failure(config.error());
        contexts.insert(configMap, *config);
    }
    return contexts;
}

Task<Result<QList<ObjectId>>> targetsOf(Chain &chain, Selection selection, StopToken stop)
{
    const QString path = selection.object;
    if (path.contains(u'/') || (!path.isEmpty() && !selection.namespaceName.isEmpty())) {
        const QString namespaceName = path.contains(u'/') ? path.section(u'/', 0, 0) : selection.namespaceName;
        co_return QList<ObjectId>{{Flux::kustomizationKind, namespaceName, path.section(u'/', -1)}};
    }
    const Result<QList<ObjectId>> known = co_await chain.known(selection.namespaceName, stop);
    if (!known)
        co_return known;
    if (path.isEmpty())
        co_return co_await chain.activeAmong(*known, stop);
    QList<Node> nodes;
    for (const ObjectId &id : *known)
        nodes.append({id});
    co_return findNode(nodes, Flux::kustomizationKind.kind, path, {}, u"status kustomizations"_s)
        .transform([](const ObjectId &id) { return QList{id}; });
}

} // namespace

QList<Flag> LocalOptions::flags()
{
    return {localFlag, commitFlag, overrideFlag, remoteContextFlag, repoFlag, rootFlag, sourceFlag, remoteBasesFlag};
}

Result<LocalOptions> LocalOptions::read(const Arguments &arguments, const QStringList &controllers)
{
    const Result<CheckoutOptions> checkout = CheckoutOptions::fromRepoFlag(arguments);
    if (!checkout)
        return failure(checkout.error());
    const Result<> checked = firstFailureOf({
        arguments.refuseEmpty({commitFlag}),
        arguments.refuseWithout(repoFlag, {commitFlag}),
        arguments.refuseWithout(localFlag, flags() << withDependenciesFlag << continueAnywayFlag),
    });
    if (!checked)
        return failure(checked.error());
    if (arguments.has(localFlag) && (!controllers.contains(u"kustomizations") || arguments.has(withSourceFlag)))
        return misuse(u"--local goes only with kustomizations, and not with --with-source."_s);

    LocalOptions local{.isOn = arguments.has(localFlag),
                       .checkout = *checkout,
                       .commit = arguments.value(commitFlag),
                       .withDependencies = arguments.has(withDependenciesFlag),
                       .continuesAnyway = arguments.has(continueAnywayFlag),
                       .overridden = arguments.values(overrideFlag)};
    for (const QString &pair : arguments.values(remoteContextFlag)) {
        if (!isObjectName(pair.section(u'=', 0, 0)) || pair.section(u'=', 1).isEmpty())
            return misuse(u"--remote-context takes CONFIGMAP=CONTEXT."_s);
        local.remoteContexts.insert(pair.section(u'=', 0, 0), pair.section(u'=', 1));
    }
    return local;
}

Task<Result<Flux::Choices>> localChoices(LocalOptions local, Invocation invocation, StopToken stop)
{
    const Result<Flux::Accesses::Contexts> contexts = remoteContextsOf(local, invocation);
    if (!contexts)
        co_return failure(contexts.error());
    Flux::Choices choices{.withDependencies = local.withDependencies,
                          .overridden = local.overridden,
                          .contexts = *contexts,
                          .waivesAll = local.continuesAnyway,
                          .allowsRemoteBases = local.checkout.allowsRemoteBases};
    if (!local.checkout.isGiven())
        co_return choices;

    const Result<Flux::Checkout> checkout = co_await openCheckout(local.checkout.target, stop);
    if (!checkout)
        co_return failure(checkout.error());
    const auto take = [checkout, pinned = local.commit] { return Flux::WorkingCopy::of(*checkout, pinned); };
    const Result<Flux::WorkingCopyPtr> copy = (co_await onWorker(take, stop)).value_or(cancelled());
    if (!copy)
        co_return failure(copy.error());
    choices.copy = *copy;
    tell(oneLine(choices.copy->description()));
    co_return choices;
}

Task<Result<std::shared_ptr<Chain>>> previewChain(Session &session, Selection selection, LocalOptions local,
                                                  Invocation invocation, StopToken stop)
{
    const Result<Flux::Choices> choices = co_await localChoices(local, invocation, stop);
    if (!choices)
        co_return failure(choices.error());
    session.cluster().addKnownNamespace(selection.object.section(u'/', -2, -2));

    // Only to learn whether Flux is running. Its CRDs need not even be there.
    const Flux::LocalApplier applier = addLocalApplier(session, invocation.options);
    co_await applier.load(stop);

    const auto chain = std::make_shared<Chain>(applier, *choices);
    QObject::connect(chain.get(), &Chain::passedOver, chain.get(), [](const ObjectId &id, const QString &why) {
        tell(oneLine(u"%1 is passed over. %2"_s.arg(id.path(), why)));
    });
    const Result<QList<ObjectId>> targets = co_await targetsOf(*chain, selection, stop);
    if (!targets)
        co_return failure(targets.error());
    if (const Result<> previewed = co_await chain->preview(*targets, stop); !previewed)
        co_return failure(previewed.error());
    if (chain->members().isEmpty())
        tell(u"No Kustomizations were found."_s);
    co_return chain;
}

Result<Exit> worseOf(const Result<Exit> &exit, const Error &error)
{
    using enum Error::Kind;
    if (QList{Cancelled, Refused, Forbidden, SignedOut, Unreachable, Timeout, Untrusted}.contains(error.kind))
        return failure(error);
    return exit.transform([](Exit) { return Exit::Trouble; });
}

} // namespace Pilothouse
