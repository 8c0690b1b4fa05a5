#include "app/commands/commands.h"

#include "app/cli/local.h"
#include "app/cli/selection.h"
#include "app/features/features.h"
#include "app/features/kustomizationsfeature.h"
#include "core/base/text.h"

namespace Pilothouse {
namespace {

struct RunOptions
{
    QStringList controllers;
    LocalOptions local;
    bool yes;
};

void log(const Reconciler &reconciler, const QString &text)
{
    print(u"%1 %2: %3"_s.arg(timeText(Clock::system().now()), reconciler.info().name, oneLine(text)));
}

Task<Result<>> getReady(Session &session, Reconciler &reconciler, Invocation invocation, bool assumesNoCounterpart,
                        StopToken stop)
{
    const ControllerInfo &info = reconciler.info();
    if (!info.reconcileAction.isEmpty()) {
        co_return failure(Error::Kind::BadInput,
                          u"%1 has no automatic mode: %2 applies them."_s.arg(info.name, info.counterpartName),
                          u"pilothouse reconcile %1 asks it to, and --local does its work."_s.arg(info.name));
    }
    if (const Result<> allowed = reconciler.controller().mayWriteThroughout(invocation.namespaces()); !allowed)
        co_return allowed;
    // A CRD that is missing now may yet be installed.
    for (const QString &name : invocation.namespaceName.split(u',')) {
        const Result<> loaded = co_await load(session, reconciler, name, stop);
        if (!loaded && loaded.error().kind != Error::Kind::NotInstalled)
            co_return loaded;
    }
    if (reconciler.controller().counterpart() != Presence::Unknown || assumesNoCounterpart)
        co_return {};
    const QString doubt =
        u"Pilothouse cannot see whether %1 is running, and two writers would fight."_s.arg(info.counterpartName);
    co_return failure(Error::Kind::Refused, doubt, u"If you know that it is not, add --yes."_s);
}

void logWhatHappens(const Reconciler &reconciler, const AutomaticMode &mode, QObject *context)
{
    QObject::connect(&mode, &AutomaticMode::changed, context, [&] {
        if (mode.phase() != AutomaticMode::Phase::Off)
            log(reconciler, mode.description());
    });
    const auto logWrites = [&](const ObjectId &id, const RunReport &report) {
        for (const auto &[step, reply] : report.outcomes) {
            const QString result = reply ? step.reason : u"failed: "_s + reply.error().message;
            log(reconciler, u"%1: %2 %3: %4"_s.arg(id.path(), verbName(step.verb), step.targetText(), result));
        }
    };
    QObject::connect(&reconciler, &Reconciler::appliedAutomatically, context, logWrites);
    const auto logOutage = [&, last = FeedStatus::State::Live]() mutable {
        const FeedStatus status = reconciler.controller().status();
        if (!status.isLoading() && std::exchange(last, status.state) != status.state)
            log(reconciler, status.isLive() ? u"Live."_s : u"Waiting. "_s + status.error.message);
    };
    QObject::connect(&reconciler, &Reconciler::statusChanged, context, logOutage);
}

/// Some causes are on our side, and so are written to no status.
void logFailures(const Reconciler &reconciler, QObject *context)
{
    const auto logNew = [&, said = QHash<ObjectId, QString>()](const QList<ObjectId> &ids) mutable {
        for (const ObjectId &id : ids) {
            const Decision row = reconciler.rows().value(id);
            if (!isFailing(row.state))
                said.remove(id);
            else if (std::exchange(said[id], row.message) != row.message)
                log(reconciler, u"%1 (%2): %3"_s.arg(id.path(), stateName(row.state), row.message));
        }
    };
    QObject::connect(&reconciler, &Reconciler::rowsChanged, context, logNew);
}

Error whyItEnded(Session &session)
{
    for (const AutomaticMode *mode : session.automaticModes()) {
        if (!mode->outcome())
            return mode->outcome().error();
    }
    if (session.gate().isLocked())
        return {Error::Kind::Refused, u"The credentials now belong to %1."_s.arg(session.cluster().identity())};
    return session.cluster().client().authenticator().signedOutBecause();
}

Task<Result<Exit>> runAutomatically(RunOptions options, Session &session, Invocation invocation, StopToken stop)
{
    QObject listener;
    QList<Reconciler *> reconcilers;
    for (const QString &name : std::as_const(options.controllers))
        reconcilers.append(session.reconciler(name));
    if (options.local.isOn) {
        const Result<Flux::Choices> choices = co_await localChoices(options.local, invocation, stop);
        if (!choices)
            co_return failure(choices.error());
        const Flux::LocalApplier applier = addLocalApplier(session, invocation.options);
        applier.controller.setChoices(*choices);
        reconcilers.replace(options.controllers.indexOf(u"kustomizations"), &applier.reconciler);
        logFailures(applier.reconciler, &listener);
    }
    for (Reconciler *reconciler : std::as_const(reconcilers)) {
        if (const Result<> ready = co_await getReady(session, *reconciler, invocation, options.yes, stop); !ready)
            co_return failure(ready.error());
    }

    session.gate().setAllLocked(false);
    Wakeup disturbed(stop);
    // Nobody is there to sign in again or unlock, so these end the command, for a supervisor to restart.
    disturbed.wakeOn(&session.cluster().client().authenticator(), &Authenticator::signedOut);
    disturbed.wakeOn(&session.cluster(), &Cluster::identityChanged);
    for (const Reconciler *reconciler : std::as_const(reconcilers)) {
        AutomaticMode &mode = session.automaticMode(*reconciler);
        logWhatHappens(*reconciler, mode, &listener);
        disturbed.wakeOn(&mode, &AutomaticMode::refused);
        mode.turnOn({invocation.namespaces(), options.yes});
    }
    Result<Exit> outcome = Exit::Success;
    if (co_await disturbed)
        outcome = failure(whyItEnded(session));
    // Not under our own token, which is stopped by now. Handing back a Lease has its own deadline.
    co_await session.standDown({});
    co_return outcome;
}

/// A signal is how this command is meant to end, even while it is still signing in.
Task<Result<Exit>> runUntilInterrupted(RunOptions options, Invocation invocation, StopToken stop)
{
    const Job job = onCluster(std::bind_front(runAutomatically, options));
    const Result<Exit> exit = co_await job.run(invocation, stop);
    co_return stop.stop_requested() ? Exit::Success : exit;
}

Result<Job> prepareRun(const Arguments &arguments, const Invocation & /*invocation*/)
{
    QStringList controllers = arguments.operands();
    controllers.removeDuplicates();
    if (controllers.isEmpty())
        return arguments.wrongOperands();
    for (const QString &name : std::as_const(controllers)) {
        if (const Result<> known = requireOneOf(name, controllerNames(), u"a controller"_s); !known)
            return failure(known.error());
    }
    const Result<LocalOptions> local = LocalOptions::read(arguments, controllers);
    if (!local)
        return failure(local.error());
    if (local->checkout.isGiven() && (local->commit.isEmpty() || arguments.has(sourceFlag)))
        return misuse(
            u"Saving a file must never deploy it, so run takes --repo only with --commit, and no --source."_s);
    return Job{std::bind_front(runUntilInterrupted, RunOptions{controllers, *local, arguments.has(yesFlag)})};
}

} // namespace

Command runCommand()
{
    return {.name = u"run"_s,
            .operands = u"CONTROLLER..."_s,
            .help = u"Automatic mode, until SIGINT or SIGTERM"_s,
            .flags = LocalOptions::flags() << continueAnywayFlag << yesFlag,
            .prepare = prepareRun,
            .writes = true,
            .takesSeveralNamespaces = true};
}

} // namespace Pilothouse
