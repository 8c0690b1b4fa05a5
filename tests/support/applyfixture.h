#pragma once

#include "tests/support/controlplane.h"
#include "tests/support/fluxrepository.h"
#include "tests/support/program.h"

/// A checkout, a fresh namespace for its objects, and no Kustomization yet. The cluster has the sample's CRDs.
class ApplyFixture : public FluxRepository
{
public:
    explicit ApplyFixture(ControlPlane &plane)
        : m_plane(plane)
    {
        static int count = 0;
        space = u"space-%1"_s.arg(++count);
        for (const QJsonValue left : plane.get("kustomizations --all-namespaces")["items"].toArray()) {
            const QJsonValue metadata = left["metadata"];
            if (metadata["finalizers"].isArray()) {
                plane.patch(
                    u"-n %1 kustomization/%2"_s.arg(metadata["namespace"].toString(), metadata["name"].toString()),
                    "metadata: {finalizers: null}");
            }
        }
        plane.kubectl("delete kustomizations --all --all-namespaces --wait=false");
        plane.apply("---\n{apiVersion: v1, kind: Namespace, metadata: {name: " + space + "}}\n"
                    + source("flux-system"));
        git("remote add origin git@git.example.com:flux-system.git");
        writeFile(home.filePath("kubeconfig"), plane.kubeconfigFor("operator"));
    }

    static QString source(const QString &name)
    {
        return "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: " + name
               + ", namespace: flux-system}\nspec: {interval: 1m, url: 'https://git.example.com/" + name + "'}\n";
    }

    /// Puts a Kustomization in the checkout and in the cluster, and \a objects in the checkout's folder of its name.
    void define(const QString &name, const QString &objects, const QString &more = {})
    {
        const QString text =
            kustomization(name, "./" + name, u"prune: true\ntargetNamespace: %1\n%2"_s.arg(space, more));
        write("cluster/" + name + ".yaml", text);
        fill(name, objects);
        m_plane.apply(text);
    }

    void fill(const QString &name, const QString &objects) const { write(name + "/objects.yaml", objects); }

    /// Commits, and makes that the artifact of a GitRepository.
    void publish(const QString &name = "flux-system")
    {
        commit();
        m_plane.publish(path(), name);
    }

    [[nodiscard]] QString head() const { return runToEnd("git", {"rev-parse", "HEAD"}, path()).out.trimmed(); }

    [[nodiscard]] static Program::Options withTools(rlim_t fileSizeLimit = RLIM_INFINITY)
    {
        return {{"PATH=" + qEnvironmentVariable("PATH")}, fileSizeLimit};
    }

    [[nodiscard]] QString repoFlag() const { return " --repo \"" + path("cluster") + '"'; }

    /// \a verb is "plan" or "reconcile".
    QString fromArtifact(const QString &verb, const QString &arguments = "flux-system/app")
    {
        m_plane.forgetAudit();
        return Program(home, verb + " kustomizations --local " + arguments, withTools()).outcome();
    }

    QString fromCheckout(const QString &verb, const QString &arguments = "flux-system/app")
    {
        return fromArtifact(verb, arguments + repoFlag());
    }

    /// Runs automatic mode until it has printed \a sign, and gives its outcome.
    QString automaticallyUntil(const QString &sign, const QString &arguments = {},
                               const Program::Options &options = withTools())
    {
        m_plane.forgetAudit();
        Program program(home, "run kustomizations --local --yes " + arguments, options);
        std::ignore = QTest::qWaitFor([&] { return program.printed().contains(sign); }, waitLimit);
        program.terminate();
        return program.outcome();
    }

    /// Those since the last run began, without automatic mode's Lease.
    QStringList writes()
    {
        QStringList all = m_plane.writes();
        all.removeIf([](const QString &write) { return write.contains(" leases/"); });
        return all;
    }

    QJsonObject live(const QString &what) { return m_plane.get("-n " + space + ' ' + what); }

    QJsonValue status(const QString &name = "app")
    {
        return m_plane.get("-n flux-system kustomization/" + name).value("status");
    }

    /// "True ReconciliationSucceeded".
    QString condition(const QString &type, const QString &name = "app")
    {
        for (const QJsonValue entry : status(name)["conditions"].toArray()) {
            if (entry["type"] == type)
                return entry["status"].toString() + ' ' + entry["reason"].toString();
        }
        return {};
    }

    /// "Normal Progressing: message", for each Event about it.
    QStringList events(const QString &name = "app")
    {
        const QString uid = m_plane.get("-n flux-system kustomization/" + name).value("metadata")["uid"].toString();
        QStringList texts;
        const QJsonObject list = m_plane.get("-n flux-system events --field-selector involvedObject.uid=" + uid);
        for (const QJsonValue event : list["items"].toArray())
            texts.append(
                u"%1 %2: %3"_s.arg(event["type"].toString(), event["reason"].toString(), event["message"].toString()));
        texts.sort();
        return texts;
    }

    /// The names in it, sorted.
    QStringList inventory(const QString &name = "app")
    {
        QStringList names;
        for (const QJsonValue entry : status(name)["inventory"]["entries"].toArray())
            names.append(entry["id"].toString().section('_', 1, -3));
        names.sort();
        return names;
    }

    QString space;
    QTemporaryDir home;

private:
    ControlPlane &m_plane;
};
