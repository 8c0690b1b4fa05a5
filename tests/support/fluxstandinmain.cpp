// Usage: flux-stand-in KUBECONFIG. Plays Flux and the nodes. Prints "ready" once every Kustomization has its status.

#include "tests/support/fluxstandin.h"
#include "tests/support/kubelet/sandboxnode.h"
#include "tests/support/podnetwork.h"

#include <QCoreApplication>

#include <iostream>

using namespace Pilothouse;

int main(int argc, char **argv)
{
    const QCoreApplication application(argc, argv);
    const auto config =
        Kubeconfig::load({{QCoreApplication::arguments().value(1)}, true}).and_then([](const Kubeconfig &kubeconfig) {
            return ContextConfig::resolve(kubeconfig, "sandbox");
        });
    if (!config) {
        std::cerr << config.error().message.toStdString() << '\n';
        return 2;
    }
    PodNetwork network(QFileInfo(QCoreApplication::arguments().value(1)).path());
    const SandboxNode node(*config, network.kubelet());
    const FluxStandIn flux(*config);
    QObject::connect(&flux, &FluxStandIn::converged, &flux, [] { std::cout << "ready\n" << std::flush; });
    return QCoreApplication::exec();
}
