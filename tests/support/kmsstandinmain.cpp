// Usage: kms-stand-in KUBECONFIG IDENTITY. Serves the sandbox's KMS over HTTP and, with the key and certificate in the
// file IDENTITY, over TLS, and prints both addresses. It also marks pods ready, as there is no kubelet.

#include "core/base/files.h"
#include "core/runtime/writing/journal.h"
#include "core/session/session.h"
#include "tests/support/kmsstandin.h"

#include <QCoreApplication>
#include <QJsonArray>

#include <iostream>

using namespace Pilothouse;

namespace {

struct Pod : Object
{
    Pod(const GroupKind &type, const QJsonObject &json)
        : Object(type, json)
        , needsStarting(json[u"status"][u"phase"] != "Running" && json[u"metadata"][u"ownerReferences"].isArray())
    {
    }

    bool needsStarting; ///< Pods that no workload owns keep the status that the sample gives them.
};

/// At a pace at which a rollout can be watched.
Task<> startPods(Session &session, StopToken stop)
{
    const Store<Pod> pods = session.cluster().watch<Pod>({{{}, "Pod"}});
    // A heartbeat is the one write that needs no journal.
    const WriteOrigin origin{"stand-in", WriteOrigin::Trigger::Heartbeat};
    while (co_await sleepFor(Clock::system(), 1s, stop)) {
        for (const auto &pod : pods.all()) {
            Step step{Verb::Patch, pod->id, {}};
            step.subresource = "status";
            const QJsonObject ready{
                {"type", "Ready"}, {"status", "True"}, {"lastTransitionTime", timeText(Clock::system().now())}};
            step.after["status"] = QJsonObject{{"phase", "Running"}, {"conditions", QJsonArray{ready}}};
            if (pod->needsStarting)
                co_await session.executor().run(Plan::of(step), origin, {}, stop);
        }
    }
}

} // namespace

int main(int argc, char **argv)
{
    const QCoreApplication application(argc, argv);
    const QStringList arguments = QCoreApplication::arguments();
    const auto config = Kubeconfig::load({{arguments.value(1)}, true}).and_then([](const Kubeconfig &kubeconfig) {
        return ContextConfig::resolve(kubeconfig, "sandbox");
    });
    const Result<QByteArray> identity = readFile(arguments.value(2));
    if (!config || !identity) {
        std::cerr << (config ? identity.error() : config.error()).message.toStdString() << '\n';
        return 2;
    }

    KmsStandIn plain;
    KmsStandIn secure(*identity);
    for (KmsStandIn *kms : {&plain, &secure})
        kms->addClient("shop", "sample-client-secret", "shop");
    Journal journal({});
    Session session(*config, journal, {});
    session.gate().setLocked(false);
    const Scope scope;
    startPods(session, scope.token());
    std::cout << plain.url().toStdString() << ' ' << secure.url().toStdString() << '\n' << std::flush;
    return QCoreApplication::exec();
}
