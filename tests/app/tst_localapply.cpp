#include "controllers/kustomizations/apply/cluster/spec.h"
#include "tests/support/applyfixture.h"
#include "tests/support/podnetwork.h"

/// What a local apply writes, through the built program and on a real API server.
class TestLocalApply : public QObject
{
    Q_OBJECT

    ControlPlane m_plane{ControlPlane::Controllers::Real};
    std::unique_ptr<PodNetwork> m_artifacts;
    std::unique_ptr<ApplyFixture> m_it;

    static QString definitionOf(const QString &kind)
    {
        const QString text = R"(---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %2.example.com},
 spec: {group: example.com, scope: Namespaced, names: {kind: %1, plural: %2}, versions: [{name: v1, served: true,
   storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
)";
        return text.arg(kind, kind.toLower() + 's');
    }

    static QString custom(const QString &kind, const QString &more = "spec: {}")
    {
        return u"---\napiVersion: example.com/v1\nkind: %1\nmetadata: {name: one}\n%2\n"_s.arg(kind, more);
    }

    static QString marked(const QString &name, const QString &annotation, const QString &data = {})
    {
        return configMap(name + ", annotations: {kustomize.toolkit.fluxcd.io/" + annotation + '}', data);
    }

    static QString job(const QString &image, const QString &policy = "Never")
    {
        return "---\napiVersion: batch/v1\nkind: Job\nmetadata: {name: migrate}\nspec: {template: {spec: "
               "{restartPolicy: "
               + policy + ", containers: [{name: c, image: " + image + "}]}}}\n";
    }

    QString dataOf(const QString &name)
    {
        return QJsonDocument(m_it->live("cm/" + name)["data"].toObject()).toJson(QJsonDocument::Compact);
    }

    qsizetype readsOf(const QString &kustomization)
    {
        return std::ranges::count_if(m_plane.audit(), [&](const AuditEntry &entry) {
            return entry.verb == "get" && entry.resource == "kustomizations" && entry.name == kustomization;
        });
    }

private slots:
    void initTestCase()
    {
        m_plane.loadSample();
        m_plane.grant("viewer", "get,list,watch,create,patch",
                      "kustomizations,kustomizations/status,gitrepositories,services/proxy,deployments,leases,events");
        m_artifacts = std::make_unique<PodNetwork>(m_plane.file({}));
    }

    void init() { m_it = std::make_unique<ApplyFixture>(m_plane); }

    void aCrdItsNamespaceAndItsObjectApplyInStagesAndThenCostNoWrite()
    {
        m_it->space = "made-here";
        m_it->define("app", custom("Widget") + "---\napiVersion: v1\nkind: Namespace\nmetadata: {name: made-here}\n"
                                + definitionOf("Widget"));
        m_it->commit();
        VERIFY_OUTCOME(m_it->fromCheckout("plan"), 0, "To be created, and not validated: its CRD comes first.");
        QCOMPARE(m_plane.writes(), QStringList());

        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "Branch main, commit " + m_it->head().left(7));
        QCOMPARE(m_plane.writes().filter("patch"),
                 QStringList({"patch kustomizations/app", "patch kustomizations/app",
                              "patch customresourcedefinitions/widgets.example.com", "patch namespaces/made-here",
                              "patch widgets/one", "patch kustomizations/app"}));
        QCOMPARE(m_it->inventory(), QStringList({"made-here", "one", "widgets.example.com"}));
        QCOMPARE(m_it->status()["lastAppliedRevision"], "main@sha1:" + m_it->head());
        QCOMPARE(m_it->status()["observedGeneration"], 1);
        QCOMPARE(m_it->condition("Ready"), "True ReconciliationSucceeded");
        QCOMPARE(m_it->condition("Reconciling"), "");
        const QJsonValue metadata = m_it->live("widgets.example.com/one --show-managed-fields").value("metadata");
        QCOMPARE(metadata["managedFields"][0]["manager"], "kustomize-controller");
        QCOMPARE(metadata["labels"]["kustomize.toolkit.fluxcd.io/name"], "app");

        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready, nothing written)");
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void aRootIsAppliedAsItsEntryPatchesIt()
    {
        m_it->define("app", configMap("a", "v: '${V}'"), "postBuild: {substitute: {V: unpatched}}");
        m_it->write("cluster/kustomization.yaml",
                    "resources: [app.yaml]\npatches: [{target: {name: app}, patch: "
                    "'- {op: replace, path: /spec/postBuild/substitute/V, value: patched}'}]");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "--all"), 0, "(ready");
        QCOMPARE(dataOf("a"), R"({"v":"patched"})");

        m_it->replace("cluster/kustomization.yaml", "[app.yaml]", "[app.yaml, gone.yaml]");
        VERIFY_CONTAINS(m_it->fromCheckout("reconcile"), "The entry, which may patch it, cannot be rendered");
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void aRootThatBuildsItselfIsAppliedAsItEmitsItself()
    {
        const QString root = kustomization("app", "./cluster",
                                           "prune: true\npostBuild: {substitute: {V: unpatched}}\n"
                                           "patches: [{target: {name: app}, patch: '- {op: replace, path: "
                                           "/spec/postBuild/substitute/V, value: patched}'}]");
        m_it->write("cluster/app.yaml", root + configMap("a", "v: '${V}'", m_it->space));
        m_plane.apply(root);
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready");
        QCOMPARE(dataOf("a"), R"({"v":"patched"})");
    }

    void thePlanShowsCreationsChangesAndPrunesFieldByField()
    {
        m_it->define("app", configMap("kept", "a: one, gone: x") + configMap("old"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready");
        m_it->fill("app", configMap("kept", "a: two") + configMap("new"));

        const QString plan = m_it->fromCheckout("plan", "flux-system/app --exit-code");
        VERIFY_OUTCOME(plan, 1, "1 to create, 1 to change and 1 to delete");
        VERIFY_CONTAINS(plan, "data.a: one -> two");
        VERIFY_CONTAINS(plan, "data.gone: x -> ");
        VERIFY_CONTAINS(plan, "delete ConfigMap/" + m_it->space + "/old");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 2, "Confirm it with --yes");
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void theClustersArtifactIsFetchedThroughTheApiServer()
    {
        m_it->define("app", configMap("a", "from: commit"));
        m_it->publish();
        m_it->fill("app", configMap("a", "from: editor"));

        VERIFY_OUTCOME(m_it->fromArtifact("reconcile"), 0, "(ready, 4 writes)");
        QCOMPARE(dataOf("a"), R"({"from":"commit"})");
        QCOMPARE(m_it->status()["lastAppliedRevision"], "main@sha1:" + m_it->head());
        QVERIFY(std::ranges::contains(m_plane.audit(), "services", &AuditEntry::resource));
    }

    void aBadArtifactFailsItsKustomizationAlone()
    {
        m_plane.apply(ApplyFixture::source("other"));
        m_it->define("app", configMap("a"));
        m_it->define("sound", configMap("b"), "sourceRef: {kind: GitRepository, name: other}");
        m_it->publish();
        m_it->publish("other");
        const QString source = "-n flux-system gitrepository/flux-system --subresource=status";
        m_plane.patch(source, "status: {artifact: {digest: 'sha256:00'}}");

        VERIFY_OUTCOME(m_it->fromArtifact("reconcile", "--all"), 1, "does not match its digest. Nothing was unpacked.");
        QVERIFY(m_it->live("cm/a").isEmpty() && !m_it->live("cm/b").isEmpty());

        m_plane.patch(source, "status: {artifact: {url: 'http://127.0.0.1:1/a.tar.gz'}}");
        VERIFY_OUTCOME(m_it->fromArtifact("plan"), 2, "which is no Service, and so is not contacted");
        m_plane.patch(source, "status: {artifact: {url: 'http://source-controller.flux-system.svc./gone.tar.gz'}}");
        VERIFY_OUTCOME(m_it->fromArtifact("plan"), 1, "You can apply from a checkout instead.");
    }

    void aDependencyOnTheSameSourceMustHaveItsRevision()
    {
        m_plane.apply(ApplyFixture::source("other"));
        m_it->define("base", configMap("base"));
        m_it->define("foreign", configMap("foreign"), "sourceRef: {kind: GitRepository, name: other}");
        m_it->publish();
        m_it->publish("other");
        VERIFY_OUTCOME(m_it->fromArtifact("reconcile", "--all"), 0, "(ready");

        m_it->define("app", configMap("a"), "dependsOn: [{name: base}]");
        m_it->publish();
        VERIFY_OUTCOME(m_it->fromArtifact("reconcile"), 1, "dependency 'flux-system/base' revision is not up to date");
        QCOMPARE(m_plane.writes(), QStringList());
        m_it->define("app", configMap("a"), "dependsOn: [{name: foreign}]");
        VERIFY_OUTCOME(m_it->fromArtifact("reconcile"), 0, "(ready");
        m_it->define("app", configMap("a"), "dependsOn: [{name: base, readyExpr: 'true'}]");
        VERIFY_OUTCOME(m_it->fromArtifact("reconcile"), 0, "(ready");
    }

    void aChainRunsInOrderAndLaterOnesSeeWhatEarlierOnesMake()
    {
        m_it->space = "flux-system";
        m_it->define("first", configMap("chain-vars", "SIZE: large") + definitionOf("Gadget"));
        m_it->define("app", custom("Gadget", "spec:\n  size: ${SIZE}"),
                     "dependsOn: [{name: first}]\npostBuild: {substituteFrom: [{kind: ConfigMap, name: chain-vars}]}");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 1, "dependency 'flux-system/first' is not ready");

        VERIFY_OUTCOME(m_it->fromCheckout("plan", "flux-system/app --with-dependencies"), 0, "-> large");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --with-dependencies"), 0,
                       "flux-system/app (ready");
        QCOMPARE(m_it->live("gadgets.example.com/one").value("spec")["size"], "large");
    }

    void aKustomizationThatTheClusterLacksIsMadeByItsParent()
    {
        m_it->write("cluster/root.yaml", kustomization("root", "./cluster", "prune: true"));
        m_it->write("cluster/app.yaml", kustomization("app", "./app", "prune: true"));
        m_it->fill("app", configMap("a", {}, m_it->space));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 1, "Its parent, root, makes it.");

        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --with-dependencies"), 0,
                       "flux-system/app (ready");
        QCOMPARE(m_it->inventory("root"), QStringList({"app", "root"}));
        QCOMPARE(m_it->inventory(), {"a"});
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "--all"), 0, "nothing written");
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void anObjectThatMovesToALaterMemberIsNotDeletedOnTheWay()
    {
        const QString chain = "flux-system/app --with-dependencies --yes";
        m_it->define("first", configMap("one") + configMap("moves"));
        m_it->define("app", configMap("two"), "dependsOn: [{name: first}]");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", chain), 0, "(ready");
        m_it->fill("first", configMap("one"));
        m_it->fill("app", configMap("two") + configMap("moves"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", chain), 0, "(ready");
        QCOMPARE(m_plane.writes().filter("configmaps"), {"patch configmaps/moves"});
        QCOMPARE(m_it->inventory(), QStringList({"moves", "two"}));
    }

    void aClassOrABindingThatIsStillToComeIsWaitedFor()
    {
        const QString rights = R"(---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: a__b}, rules: [{apiGroups: [''], resources: [configmaps], verbs: ['*']}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: b}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: a__b},
 subjects: [{kind: ServiceAccount, name: newcomer, namespace: flux-system}]}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 5}
---
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {priorityClassName: urgent, containers: [{name: c, image: i}]}}
)";
        EVENTUALLY(!m_it->live("sa/default").isEmpty());
        m_it->define("first", rights);
        m_it->define("app", configMap("a"), "dependsOn: [{name: first}]\nserviceAccountName: newcomer");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "--all"), 0, "flux-system/app (ready");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "--all"), 0, "flux-system/first (ready, nothing written)");
    }

    void anObjectThatMovesToANewVersionIsNoCreation()
    {
        m_it->define("app", definitionOf("Valve") + custom("Valve"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready");
        const QString second =
            "versions: [{name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}, ";
        m_it->fill("app",
                   definitionOf("Valve").replace("versions: [", second) + custom("Valve", {}).replace("/v1", "/v2"));
        VERIFY_OUTCOME(m_it->fromCheckout("plan"), 0, "(drifted): 2 to change");
    }

    void onlyStaleObjectsThatAreStillItsOwnArePruned()
    {
        m_it->define("app", configMap("stays") + configMap("plain") + marked("spared", "prune: Disabled")
                                + configMap("adopted"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready");
        m_plane.kubectl("label --overwrite cm/adopted kustomize.toolkit.fluxcd.io/name=other -n " + m_it->space);
        m_it->fill("app", configMap("stays"));

        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --yes"), 0, "it opts out of pruning");
        QCOMPARE(m_plane.writes().filter("configmaps"), {"delete configmaps/plain"});
        QCOMPARE(m_it->inventory(), {"stays"});
    }

    void aChangedJobIsRecreatedOnlyWithForceAndAConfirmation()
    {
        m_it->define("app", job("one"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready");
        const auto uid = [this] { return m_it->live("job/migrate").value("metadata")["uid"]; };
        const QJsonValue first = uid();
        m_it->fill("app", job("two"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --yes"), 1,
                       "spec.template: field is immutable");

        m_it->define("app", job("two", "Sometimes"), "force: true");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --yes"), 1, "restartPolicy");
        m_it->fill("app", job("two"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 2, "This would delete Job/");
        QCOMPARE(uid(), first);
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --yes"), 0, "(ready");
        QVERIFY(uid().isString() && uid() != first);
    }

    void fieldsSetWithKubectlAreTakenOverUnlessTheObjectOptsOut()
    {
        const QString place = " -n " + m_it->space;
        for (const char *name : {"taken", "merged", "once", "ignored"})
            m_plane.kubectl("apply -f -" + place, configMap(name, "a: old, manual: x"));
        m_it->define("app", configMap("taken", "a: new") + marked("merged", "ssa: Merge", "a: new")
                                + marked("once", "ssa: IfNotPresent", "a: new")
                                + marked("ignored", "reconcile: disabled", "a: new"));
        QCOMPARE(m_it->fromCheckout("plan").count("data.manual: x -> "), 1);

        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready");
        QCOMPARE(dataOf("taken"), R"({"a":"new"})");
        QCOMPARE(dataOf("merged"), R"({"a":"new","manual":"x"})");
        QCOMPARE(dataOf("once"), R"({"a":"old","manual":"x"})");
        QCOMPARE(dataOf("ignored"), dataOf("once"));
        QCOMPARE(m_it->inventory().size(), 4);
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "nothing written");
    }

    void aServiceAccountsRightsAreAllThatIsUsed()
    {
        m_it->define("app", configMap("a"), "serviceAccountName: " + m_it->space);
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 2, "system:serviceaccount:flux-system:" + m_it->space);
        QVERIFY(m_it->live("cm/a").isEmpty());

        m_plane.grant("system:serviceaccount:flux-system:" + m_it->space, "get,create,patch", "configmaps",
                      m_it->space);
        m_plane.grant("tenant", "get,list,watch,create,patch", "'*'");
        writeFile(m_it->home.filePath("kubeconfig"), m_plane.kubeconfigFor("tenant"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 2, "cannot impersonate");
        QVERIFY(m_it->live("cm/a").isEmpty());

        writeFile(m_it->home.filePath("kubeconfig"), m_plane.kubeconfigFor("operator"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready");
        VERIFY_CONTAINS(everythingUnder(m_it->home), "operator as system:serviceaccount:flux-system:");
    }

    void aRemoteClusterGetsTheObjectsAndItsKubeconfigRunsNothing()
    {
        ControlPlane remote;
        remote.kubectl("create namespace " + m_it->space);
        const auto store = [this](const QString &kubeconfig) {
            m_plane.apply(
                "---\n{apiVersion: v1, kind: Secret, metadata: {name: remote, namespace: flux-system}, data: {value: "
                + kubeconfig.toUtf8().toBase64() + "}}");
        };
        const QString ran = m_it->outside("ran");
        const QString plugin =
            "exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: touch, args: [" + ran + "]}";
        store(QString(remote.kubeconfigFor("operator")).replace("token: " + ControlPlane::tokenOf("operator"), plugin));
        m_it->define("app", configMap("a"), "kubeConfig: {secretRef: {name: remote}}");
        QVERIFY(!m_it->fromCheckout("reconcile").startsWith("0 "));
        QVERIFY(!QFile::exists(ran));

        store(remote.kubeconfigFor("operator"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "Its objects go to the remote cluster at");
        QCOMPARE(remote.writes(), {"patch configmaps/a"});
        QCOMPARE(m_plane.writes().filter("configmaps"), QStringList());
        QCOMPARE(m_it->inventory(), {"a"});

        m_it->define("app", configMap("a"), "kubeConfig: {configMapRef: {name: cloud}}");
        VERIFY_OUTCOME(m_it->fromCheckout("plan"), 2, "--remote-context cloud=CONTEXT");
        VERIFY_OUTCOME(m_it->fromCheckout("plan", "flux-system/app --remote-context cloud=test"), 0, "1 to create");
    }

    void aFailedHealthCheckKeepsTheInventoryAndRecordsNoRevision()
    {
        const QString rule =
            "healthCheckExprs: [{apiVersion: example.com/v1, kind: Pump, failed: \"status.phase == 'Lost'\","
            " current: \"status.phase == 'Up'\"}]";
        m_it->define("app", definitionOf("Pump") + custom("Pump"), "wait: true\n" + rule);
        const QString command = "reconcile kustomizations flux-system/app --local" + m_it->repoFlag();
        Program failing(m_it->home, command, ApplyFixture::withTools());
        EVENTUALLY(failing.printed().contains("Waiting for Pump/"));
        QCOMPARE(m_it->condition("Ready"), "Unknown Progressing");
        m_plane.patch("pump/one --field-manager=pump -n " + m_it->space, "status: {phase: Lost}");
        VERIFY_OUTCOME(failing.outcome(), 1, "failed early");
        QCOMPARE(m_it->condition("Ready"), "False HealthCheckFailed");
        QCOMPARE(m_it->events().filter("Warning HealthCheckFailed: The health check failed early").size(), 1);
        QVERIFY(m_it->inventory().size() == 2 && m_it->status()["lastAppliedRevision"].isUndefined());

        m_plane.patch("pump/one --field-manager=pump -n " + m_it->space, "status: {phase: Up}");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready, 1 write)");
        QCOMPARE(m_it->condition("Healthy"), "True Succeeded");
        QVERIFY(m_it->events().contains("Normal Progressing: Health check passed"));
        const QJsonValue history = m_it->status()["history"];
        QCOMPARE(history[0]["lastReconciledStatus"], "ReconciliationSucceeded");
        QCOMPARE(history[1]["lastReconciledStatus"], "HealthCheckFailed");
        QCOMPARE(history[0]["digest"], history[1]["digest"]);
    }

    void itGetsFluxsFinalizerBesideAnyOtherAndIsPrunedWhenDeleted()
    {
        const QString app = "-n flux-system kustomization/app";
        const auto finalizers = [&] { return Flux::stringsOf(m_plane.get(app).value("metadata")["finalizers"]); };
        m_it->define("app", configMap("a"));
        const QString outcome = m_it->fromCheckout("reconcile");
        VERIFY_OUTCOME(outcome, 0, "(ready");
        QVERIFY2(!outcome.contains("warning"), qPrintable(outcome));
        QCOMPARE(finalizers(), {"finalizers.fluxcd.io"});

        m_plane.patch(app, "metadata: {finalizers: [example.com/other]}");
        VERIFY_OUTCOME(m_it->fromCheckout("plan", "flux-system/app --exit-code"), 0, "It gets Flux's finalizer");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready, 1 write)");
        QCOMPARE(finalizers(), QStringList({"example.com/other", "finalizers.fluxcd.io"}));

        m_plane.kubectl("delete --wait=false " + app);
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --yes"), 0, "It has been let go.");
        QVERIFY(m_it->live("cm/a").isEmpty());
        QCOMPARE(finalizers(), {"example.com/other"});
        QVERIFY(m_it->events().contains("Normal ReconciliationSucceeded: ConfigMap/" + m_it->space + "/a deleted"));
    }

    void eventsSayWhatWasCreatedChangedAndPruned()
    {
        m_it->define("app", configMap("a") + configMap("b"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready");
        m_it->fill("app", configMap("a", "v: two"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --yes"), 0, "(ready");

        const QString start = "Normal Progressing: ConfigMap/" + m_it->space;
        QCOMPARE(m_it->events().filter("Progressing"),
                 QStringList({start + "/a configured", start + "/a created\nConfigMap/" + m_it->space + "/b created",
                              start + "/b deleted"}));
        QCOMPARE(m_it->events().filter("Normal ReconciliationSucceeded: Reconciliation finished in ").size(), 2);
    }

    void theHistoryNamesEachBuildByTheDigestOfItsYaml()
    {
        const QString objects =
            configMap("z, labels: {own: label}", "text: '" + QString("${WORD} é ").repeated(12) + "'")
            + configMap("a", "number: '010', lines: \"a\\nb\\n\", a10: x, a9: y");
        const QString buildFile =
            "{resources: [objects.yaml], buildMetadata: [originAnnotations], sortOptions: {order: fifo}";
        m_it->define("app", objects,
                     "commonMetadata: {labels: {own: common}, annotations: {a: b}}\n"
                     "postBuild: {substitute: {WORD: long enough to move each fold}}");
        m_it->write("app/kustomization.yaml", buildFile + '}');
        m_it->commit();
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready");

        const FluxRepository byHand;
        byHand.write("objects.yaml", QString(objects).replace("${WORD}", "long enough to move each fold"));
        byHand.write("kustomization.yaml", buildFile + ", namespace: " + m_it->space + '}');
        const QByteArray built = runToEnd("kustomize", {"build", byHand.path()}).out;
        QVERIFY(built.contains("config.kubernetes.io/origin"));
        const QJsonValue entry = m_it->status()["history"][0];
        QCOMPARE(entry["digest"].toString(),
                 "sha256:" + QCryptographicHash::hash(built, QCryptographicHash::Sha256).toHex());
        QCOMPARE(entry["metadata"], QJsonObject({{"revision", "main@sha1:" + m_it->head()}}));
        QCOMPARE(entry["totalReconciliations"], 1);
        QVERIFY(Flux::parseGoDuration(entry["lastReconciledDuration"].toString()) > 0ms);
    }

    void theHistoryCountsARepeatedBuildAndKeepsFive()
    {
        m_it->define("app", configMap("a"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready");
        QJsonObject own = m_it->status()["history"][0].toObject();
        own["firstReconciled"] = "2020-01-01T00:00:00Z";
        QJsonArray full{own};
        for (const char *digest : {"d", "c", "b", "a"}) {
            QJsonObject other = own;
            other["digest"] = digest;
            full.prepend(other);
        }
        m_plane.patch("-n flux-system kustomization/app --subresource=status",
                      "status: {history: " + QJsonDocument(full).toJson(QJsonDocument::Compact) + '}');

        m_plane.kubectl("delete cm/a -n " + m_it->space);
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready");
        QJsonArray history = m_it->status()["history"].toArray();
        QCOMPARE(history.at(0)["digest"], own.value("digest"));
        QCOMPARE(history.at(0)["totalReconciliations"], 2);
        QCOMPARE(history.at(0)["firstReconciled"], "2020-01-01T00:00:00Z");
        QCOMPARE(history.size(), 5);

        m_it->fill("app", configMap("a", "v: two"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready");
        history = m_it->status()["history"].toArray();
        QVERIFY(history.size() == 5 && history.at(1)["digest"] == own.value("digest")
                && history.at(4)["digest"] == "c");
    }

    void noHistoryIsSentToACrdThatHasNone()
    {
        const QString crd = "crd/kustomizations.kustomize.toolkit.fluxcd.io";
        const QString schema = "/spec/versions/0/schema/openAPIV3Schema/properties/status/properties/";
        const auto rename = [&](const QString &from, const QString &to) {
            m_plane.kubectl("patch --type json --patch-file /dev/stdin " + crd,
                            u"[{op: move, from: %1%2, path: %1%3}]"_s.arg(schema, from, to));
        };
        rename("history", "putAside");
        const auto restore = qScopeGuard([&] { rename("putAside", "history"); });
        m_it->define("app", configMap("a"));
        const QString outcome = m_it->fromCheckout("reconcile");
        VERIFY_OUTCOME(outcome, 0, "(ready");
        QVERIFY2(!outcome.contains("history"), qPrintable(outcome));
    }

    void ourOwnTroubleIsShownAndNotRecorded_data()
    {
        QTest::addColumn<QString>("trouble");
        QTest::addColumn<QString>("shown");
        QTest::newRow("an artifact elsewhere") << "address" << "which is no Service";
        QTest::newRow("an artifact out of reach") << "port" << "could not be fetched through the API server";
        QTest::newRow("an artifact over our limit") << "size" << "--artifact-limit raises";
        QTest::newRow("a digest that we cannot check") << "digest" << "has no SHA-2 digest";
        QTest::newRow("no kustomize") << "kustomize" << "was not found or cannot be run";
        QTest::newRow("nowhere to stage") << "stage" << "Cannot stage the build";
        QTest::newRow("a remote base") << "base" << "--allow-remote-bases";
        QTest::newRow("a kubeconfig that we refuse") << "kubeconfig" << "cannot be used";
        QTest::newRow("a Secret that we may not read") << "variables" << "cannot get resource \"secrets\"";
        QTest::newRow("objects that we may not write") << "objects" << "cannot get resource \"configmaps\"";
        QTest::newRow("an account that we may not be") << "account" << "cannot impersonate";
    }

    void ourOwnTroubleIsShownAndNotRecorded()
    {
        QFETCH(QString, trouble);
        QFETCH(QString, shown);
        const QMap<QString, QString> specs{{"kubeconfig", "kubeConfig: {secretRef: {name: unusable}}"},
                                           {"variables", "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}"},
                                           {"account", "serviceAccountName: deployer"}};
        const QMap<QString, QString> artifacts{{"address", "url: 'http://127.0.0.1:1/a.tar.gz'"},
                                               {"port", "url: 'http://source-controller.flux-system.svc.:81/a.tar.gz'"},
                                               {"size", "size: 1000000000"},
                                               {"digest", "digest: 'blake3:00'"}};
        m_it->define("app", configMap("a"), specs.value(trouble));
        m_it->define("later", configMap("b"), "dependsOn: [{name: app}]");
        if (trouble == "base")
            m_it->write("app/kustomization.yaml", "resources: ['https://127.0.0.1:1/base.yaml']");
        m_it->publish();
        if (artifacts.contains(trouble)) {
            m_plane.patch("-n flux-system gitrepository/flux-system --subresource=status",
                          "status: {artifact: {" + artifacts[trouble] + "}}");
        }
        if (trouble == "kubeconfig") {
            m_plane.apply("---\n{apiVersion: v1, kind: Secret, metadata: {name: unusable, namespace: flux-system}, "
                          "stringData: {value: 'kind: Config'}}");
        }
        if (QStringList{"variables", "objects", "account"}.contains(trouble))
            writeFile(m_it->home.filePath("kubeconfig"), m_plane.kubeconfigFor("viewer"));
        Program::Options options = ApplyFixture::withTools();
        if (trouble == "kustomize")
            options.environment = {"PATH=" + m_it->outside("nothing")};
        if (trouble == "stage")
            options.environment.append("TMPDIR=" + m_it->outside("nothing"));

        m_plane.forgetAudit();
        Program program(m_it->home, "run kustomizations --local --yes", options);
        EVENTUALLY(program.printed().contains("flux-system/app (")
                   && program.printed().contains("flux-system/later ("));
        // Its next pass follows any write of the first.
        const qsizetype reads = readsOf("app");
        m_plane.kubectl("annotate -n flux-system kustomization/app reconcile.fluxcd.io/requestedAt=now");
        EVENTUALLY(readsOf("app") > reads);
        program.terminate();
        VERIFY_OUTCOME(program.outcome(), 0, shown);
        QCOMPARE(m_it->writes(), QStringList());
    }

    void aWriteThatOnlyWeMayNotMakeLeavesNoFailure()
    {
        m_it->define("app", configMap("a") + configMap("b"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready");
        m_it->fill("app", configMap("a"));
        m_plane.grant("viewer", "get,patch", "configmaps", m_it->space);
        writeFile(m_it->home.filePath("kubeconfig"), m_plane.kubeconfigFor("viewer"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --yes"), 2, "cannot delete");
        QCOMPARE(m_it->condition("Ready"), "Unknown Progressing");
        QCOMPARE(m_it->events().filter("Warning"), QStringList());
    }

    void whatItsOwnAccountMayNotDoIsRecorded()
    {
        m_it->define("app", configMap("a"), "serviceAccountName: powerless");
        m_it->define("later", configMap("b"), "dependsOn: [{name: absent}]");
        m_it->publish();
        Program program(m_it->home, "run kustomizations --local", ApplyFixture::withTools());
        EVENTUALLY_EQUAL(m_it->condition("Ready"), "False ReconciliationFailed");
        EVENTUALLY_EQUAL(m_it->condition("Ready", "later"), "False DependencyNotReady");
        QCOMPARE(m_it->status()["history"][0]["lastReconciledStatus"], "ReconciliationFailed");
        program.terminate();
        VERIFY_OUTCOME(program.outcome(), 0, "powerless");
    }

    void automaticModeAppliesEachNewArtifactAndRecordsFailures()
    {
        m_it->define("base", configMap("base"));
        m_it->define("app", configMap("a", "v: one") + configMap("b"), "dependsOn: [{name: base}]");
        m_it->publish();
        Program program(m_it->home, "run kustomizations --local", ApplyFixture::withTools());
        EVENTUALLY_EQUAL(m_it->condition("Ready"), "True ReconciliationSucceeded");

        m_it->fill("app", "{");
        m_it->publish();
        EVENTUALLY_EQUAL(m_it->condition("Ready"), "False BuildFailed");
        m_plane.kubectl("annotate -n flux-system kustomization/app reconcile.fluxcd.io/requestedAt=now");
        EVENTUALLY_EQUAL(m_it->status()["lastHandledReconcileAt"], "now");
        QCOMPARE(m_it->inventory(), QStringList({"a", "b"}));
        EVENTUALLY(!m_it->events().filter("Warning BuildFailed: ").isEmpty());
        QCOMPARE(m_it->events().filter(", next run in 1h0m0s").size(), 1);

        m_it->fill("app", configMap("a", "v: two"));
        m_it->publish();
        EVENTUALLY_EQUAL(m_it->status()["lastAppliedRevision"], "main@sha1:" + m_it->head());
        QCOMPARE(dataOf("a"), R"({"v":"two"})");
        QVERIFY(m_it->live("cm/b").isEmpty());

        m_plane.kubectl("delete -n flux-system kustomization/app --wait=false");
        EVENTUALLY(m_it->status().isUndefined());
        QVERIFY(m_it->live("cm/a").isEmpty());
        program.terminate();
        VERIFY_OUTCOME(program.outcome(), 0, "flux-system/app");
    }
};

QTEST_GUILESS_MAIN(TestLocalApply)
#include "tst_localapply.moc"
