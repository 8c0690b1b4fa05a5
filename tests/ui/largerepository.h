#pragma once

#include "tests/support/charts.h"

/// Writes a repository in the shape of the large public ones: one parent, a dozen namespaces, three hubs, short chains,
/// and a release for each application. Three of them have a mistake.
inline void writeLargeRepository(const FluxRepository &repository, int count)
{
    const QStringList teams{"accounts", "billing", "catalog",  "checkout", "delivery", "identity",
                            "insights", "media",   "payments", "search",   "support"};
    const QStringList parts{"api",  "web",   "worker", "cache", "queue", "export",
                            "sync", "admin", "feed",   "rules", "jobs"};
    const QStringList prefixes{"", "eu-", "us-", "apac-", "beta-"};
    const QStringList hubs{"storage", "secrets", "ingress"};
    writeChart(repository.path("charts/web"));
    repository.write("cluster/apps.yaml", kustomization("cluster-apps", "./flux"));

    QString children;
    const auto add = [&](const QString &team, const QString &name, const QStringList &needs, const QString &chart) {
        const QString folder = "apps/" + team + '/' + name;
        children += u"---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n"
                    "metadata: {name: %1, namespace: %2}\nspec:\n  interval: 1h\n  prune: true\n  path: ./%3\n"
                    "  sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}\n"
                    "  targetNamespace: %2\n  dependsOn: [%4]\n"_s.arg(name, team, folder, needs.join(", "));
        repository.write(folder + "/release.yaml", helmRelease(name, chartInCheckout(chart)));
    };
    for (const QString &hub : hubs)
        add("platform", hub, {}, "charts/web");
    for (int number = 0; number < count - hubs.size(); ++number) {
        const qsizetype inTeam = number / teams.size();
        const QString prefix = prefixes.value(inTeam / parts.size());
        const QString &part = parts.at(inTeam % parts.size());
        QStringList needs;
        if (number % 2 == 0)
            needs << "{namespace: platform, name: " + hubs.at(number % 3) + '}';
        if (part == "web" || part == "worker")
            needs << "{name: " + prefix + "api}";
        add(teams.at(number % teams.size()), prefix + part, needs, number == 47 ? "charts/wbe" : "charts/web");
    }
    repository.write("flux/children.yaml", children);
    repository.write("apps/payments/api/route.yaml", "kind: [");
    repository.write("apps/media/sync/kustomization.yaml", "resources: [release.yaml, volume.yaml]");
}
