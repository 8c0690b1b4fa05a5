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
        plane.kubectl("delete kustomizations --all --all-namespaces --wait=false");
        plane.apply("---\n{apiVersion: v1, kind: Namespace, metadata: {name: " + space + "}}\n"
                    + source("flux-system"));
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
