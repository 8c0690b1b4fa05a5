#include "core/objects/kinds.h"
#include "tests/support/applyfixture.h"
#include "tests/ui/windowdriver.h"

#include <QRandomGenerator>

#include <cstring>

namespace {

/// One way in which a secret value can travel. "§" stands for the value, and "§64" for its base64.
struct Route
{
    QString name;
    QString objects;
    QString spec = {};
    QString buildFile = {};
    QString beside = {}; ///< What its parent applies with it.
};

QString secret(const QString &name, const QString &body)
{
    return u"---\napiVersion: v1\nkind: Secret\nmetadata: {name: %1}\n%2\n"_s.arg(name, body);
}

QString replacement(const QString &source, const QString &target)
{
    return u"replacements: [{source: {%1}, targets: [{%2}]}]\n"_s.arg(source, target);
}

QList<Route> routes()
{
    const QString vault = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: %1, namespace: flux-system}\n"
                          "stringData: {%2: '§'}\n";
    const QString patch = "patches:\n- target: {kind: Secret, name: %1}\n  patch: |\n    %2";
    return {
        {"plain", secret("plain", "stringData: {a: '§'}\ndata: {b: §64}")},
        {"generated", configMap("generated"), {}, "secretGenerator: [{name: made, literals: ['a=§']}]\n"},
        {"substituted",
         configMap("substituted", "a: 'x-${ONE}-y', b: 'x${ONE^^}', c: 'x${ONE:1}'"),
         "postBuild: {substituteFrom: [{kind: Secret, name: one}]}",
         {},
         vault.arg("one", "ONE")},
        {"copied",
         secret("copied", "stringData: {a: '§'}") + configMap("copied", "a: x"),
         {},
         replacement("kind: Secret, fieldPath: stringData.a", "select: {kind: ConfigMap}, fieldPaths: [data.a]")},
        {"encoded",
         configMap("encoded", "a: x"),
         {},
         "secretGenerator: [{name: encoded, literals: ['a=§']}]\n"
             + replacement("kind: Secret, fieldPath: data.a", "select: {kind: ConfigMap}, fieldPaths: [data.a]")},
        {"piece",
         secret("piece", "stringData: {a: 'me:§'}") + configMap("piece", "a: x/y"),
         {},
         replacement("kind: Secret, fieldPath: stringData.a, options: {delimiter: ':', index: 1}",
                     "select: {kind: ConfigMap}, fieldPaths: [data.a], options: {delimiter: /, index: 1}")},
        {"gathered",
         secret("gathered", "stringData: {a: x}") + configMap("gathered", "a: '§'"),
         {},
         replacement("kind: ConfigMap, fieldPath: data.a", "select: {kind: Secret}, fieldPaths: [stringData.a]")},
        {"operation", secret("operation", "stringData: {a: x}"),
         patch.arg("operation", "- {op: add, path: /stringData/k, value: '§'}")},
        {"merged", secret("merged", "stringData: {a: x}"),
         patch.arg("merged", "{apiVersion: v1, kind: Any, metadata: {name: any}, data: {k: §64}}")},
        {"inline", secret("inline", "stringData: {a: 'x${TWO}'}") + configMap("inline", "a: 'x${TWO:1}'"),
         "postBuild: {substitute: {TWO: '§'}}"},
        {"mapped",
         secret("mapped", "stringData: {a: 'x${THREE}'}"),
         "postBuild: {substituteFrom: [{kind: ConfigMap, name: three}]}",
         {},
         configMap("three", "THREE: '§'", "flux-system")},
        {"suspended", secret("suspended", "stringData: {a: 'x${FOUR}'}"),
         "suspend: true\npostBuild: {substitute: {FOUR: '§'}}"},
        {"named", configMap("named", "password: '§', args: '--api-key=§', url: 'postgres://me:§@db/a'")},
    };
}

/// Short words as well as long tokens, since only the latter can be told by their looks.
QString markerFrom(QRandomGenerator &random)
{
    const bool isWord = random.bounded(2) == 0;
    const QString alphabet = isWord ? "bcdfghjkmpqvwxz" : "bcdfghjkmpqvwxzBCDFGHJK23456789";
    QString marker = "q";
    while (marker.size() < (isWord ? 7 : 24))
        marker += alphabet[random.bounded(alphabet.size())];
    return marker;
}

} // namespace

/// A marker that is put into any secret source appears in no output of any command or view.
class TestSecrecy : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    std::unique_ptr<ApplyFixture> m_it;
    QMultiMap<QString, QString> m_markers; ///< By route.
    QRandomGenerator m_random;

    QString run(const QString &arguments) { return Program(m_it->home, arguments, m_it->withTools()).outcome(); }
    QString entry() const { return " \"" + m_it->path("cluster") + '"'; }

    /// The routes whose markers are in \a text: plain, in any case, in part, or in base64.
    QStringList leaksIn(const QString &text) const
    {
        QStringList leaks;
        for (const auto &[route, marker] : m_markers.asKeyValueRange()) {
            if (text.contains(marker.sliced(1), Qt::CaseInsensitive) || text.contains(marker.toUtf8().toBase64()))
                leaks.append(route);
        }
        leaks.removeDuplicates();
        return leaks;
    }

    /// With a new marker in each.
    void writeRoutes()
    {
        QString children;
        for (const Route &route : routes()) {
            const QString marker = *m_markers.insert(route.name, markerFrom(m_random));
            const auto marked = [&marker](QString text) {
                return text.replace("§64", marker.toUtf8().toBase64()).replace("§", marker);
            };
            m_it->fill(route.name, marked(route.objects));
            m_it->write(route.name + "/kustomization.yaml", marked("resources: [objects.yaml]\n" + route.buildFile));
            const QString spec = u"prune: true\ntargetNamespace: %1\n%2"_s.arg(m_it->space, route.spec);
            children += marked(kustomization(route.name, "./" + route.name, spec) + route.beside);
        }
        m_it->fill("parent", children);
    }

    /// What each plan prints, in both forms, and then what applying it does.
    QString applyAll()
    {
        QString printed;
        for (const QString &name : QStringList{"parent"} + m_markers.uniqueKeys()) {
            if (name == "suspended")
                continue;
            printed += m_it->fromCheckout("plan", "flux-system/" + name);
            printed += m_it->fromCheckout("plan", "-o json flux-system/" + name);
            const QString outcome = m_it->fromCheckout("reconcile", "--yes flux-system/" + name);
            printed += outcome.startsWith("0 ") ? outcome : "NOT APPLIED " + outcome;
        }
        return printed;
    }

    static QString allTextIn(const QWidget &window)
    {
        QString text;
        for (const QWidget *widget : window.findChildren<QWidget *>())
            text += widget->property("text").toString() + widget->property("plainText").toString() + widget->toolTip();
        for (const QTreeView *view : window.findChildren<QTreeView *>()) {
            for (int cell = 0; cell < view->model()->rowCount() * view->model()->columnCount(); ++cell) {
                const int columns = view->model()->columnCount();
                for (const QVariant &value :
                     view->model()->itemData(view->model()->index(cell / columns, cell % columns)))
                    text += value.toString();
            }
        }
        return text;
    }

private slots:
    void initTestCase() { m_plane.loadSample(); }

    void init()
    {
        m_it = std::make_unique<ApplyFixture>(m_plane);
        m_markers.clear();
        m_random.seed(1);
        const QString parent = kustomization("parent", "./parent", "prune: true");
        m_it->write("cluster/parent.yaml", parent);
        m_it->fill("parent", configMap("first", {}, "flux-system"));
        m_plane.apply(parent);
        m_it->commit();
    }

    void noCommandOnACheckoutPrintsAMarker_data()
    {
        QTest::addColumn<int>("seed");
        for (const int seed : {1, 2, 3})
            QTest::addRow("seed %d", seed) << seed;
    }

    void noCommandOnACheckoutPrintsAMarker()
    {
        QFETCH(int, seed);
        m_random.seed(seed);
        writeRoutes();
        QCOMPARE(leaksIn(run("render -o yaml --show-secrets" + entry())), m_markers.uniqueKeys());
        m_it->commit();
        writeRoutes();

        VERIFY_OUTCOME(run("diff --base HEAD" + entry()), 0, "*** (before)");
        for (const char *command :
             {"render -v", "render -o json", "render -o yaml", "render --changed-since HEAD~ -o json",
              "diff --base HEAD", "diff --base HEAD -o json", "diff --base HEAD -o markdown",
              "diff --base HEAD~ -o markdown", "diff --base HEAD~ -o json", "graph -o json --repo",
              "why flux-system/inline --repo"}) {
            const QString outcome = run(command + entry());
            QVERIFY2(outcome.startsWith("0 "), qPrintable(outcome));
            QVERIFY2(leaksIn(outcome).isEmpty(), qPrintable(command + leaksIn(outcome).join(' ').prepend(": ")));
        }
        QCOMPARE(leaksIn(everythingUnder(m_it->home)), QStringList());
    }

    void aValueThatMovesIntoASecretIsNotShownAsItLeaves()
    {
        m_markers.insert("moved", "qb7Hx29cfGk4");
        m_it->fill("parent", configMap("a", "dsn: qb7Hx29cfGk4, colour: red", "flux-system"));
        m_it->commit();
        m_it->fill("parent",
                   configMap("a", "colour: blue", "flux-system") + secret("a", "stringData: {dsn: qb7Hx29cfGk4}"));
        const QString outcome = run("diff --base HEAD" + entry());
        VERIFY_OUTCOME(outcome, 0, "-   red");
        QCOMPARE(leaksIn(outcome), QStringList());
    }

    void whatOnlyLooksLikeASecretStaysInView()
    {
        m_it->fill("parent", kustomization("app", "./app", "postBuild: {substitute: {APP: shop, REGION: north}}"));
        m_it->fill("app",
                   secret("'${APP}'", "stringData: {user: '${APP}', db: postgres}")
                       + configMap("a", "image: 'postgres:16', existingSecret: login, region: '${REGION}', "
                                        "password: '{{ .pw }}', owner: '${APP}', url: 'rtsp://{ME}:{PASS}@camera'")
                       + "---\n{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: e}, "
                         "spec: {data: [{secretKey: DB_LOGIN, remoteRef: {key: db}}]}}");
        const QString outcome = run("diff --base HEAD" + entry());
        for (const char *shown : {"APP: shop", "REGION: north", "postgres:16", "existingSecret: login", "{{ .pw }}",
                                  "region: north", "owner: shop", "{ME}:{PASS}@camera", "secretKey: DB_LOGIN"})
            VERIFY_OUTCOME(outcome, 0, shown);
    }

    void noPlanJournalOrViewShowsAMarkerOldOrNew()
    {
        writeRoutes();
        QString printed = applyAll();
        writeRoutes();
        printed += applyAll();
        QVERIFY2(!printed.contains("NOT APPLIED"), qPrintable(printed.section("NOT APPLIED", 1, 1).left(1000)));
        QCOMPARE(leaksIn(m_plane.kubectl("get secrets,configmaps,kustomizations -A -o yaml")), m_markers.uniqueKeys());
        QCOMPARE(leaksIn(printed), QStringList());
        QCOMPARE(leaksIn(everythingUnder(m_it->home)), QStringList());

        WindowDriver ui(m_it->home, {{}, {}, "kustomizations"});
        ui.click("showTable");
        for (const QString &name : QStringList{"operation", "merged", "inline", "suspended"}) {
            ui.clickRow(name);
            ui.openTab(3);
            EVENTUALLY_EQUAL(lackOf(ui.text("yaml"), "./" + name), QString());
            QVERIFY2(leaksIn(allTextIn(ui.window)).isEmpty(),
                     qPrintable(leaksIn(allTextIn(ui.window)).join(' ') + " in " + ui.text("yaml")));
        }
        for (const ObjectId &id :
             {ObjectId{configMapKind, "flux-system", "three"}, {configMapKind, m_it->space, "named"}}) {
            const Result<QJsonObject> shown = finish(ui.window.session()->fetchForDisplay(id, {}));
            VERIFY_OK(shown);
            QCOMPARE(leaksIn(QJsonDocument(*shown).toJson()), QStringList());
        }
        ui.openPage("Activity");
        QCOMPARE(leaksIn(allTextIn(ui.window)), QStringList());
    }

    void whatAnEarlierApplyLeftIsNotShownOnceItsSecretIsGone()
    {
        m_markers.insert("left", "old-db-pass-42");
        m_plane.kubectl("-n flux-system create secret generic gone --from-literal=OLD=old-db-pass-42");
        m_it->define("app", configMap("a", "login: '${OLD}', image: 'shop:1.2.3', level: debug"),
                     "postBuild: {substituteFrom: [{kind: Secret, name: gone}]}");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "app");
        m_plane.kubectl("-n flux-system delete secret gone");
        m_it->define("app", configMap("a", "login: none, image: 'shop:1.3.0', level: info"));
        const QString outcome = m_it->fromCheckout("plan");
        QCOMPARE(leaksIn(outcome), QStringList());
        for (const char *change : {"*** -> none", "shop:1.2.3 -> shop:1.3.0", "debug -> info"})
            VERIFY_OUTCOME(outcome, 0, change);
    }

    void aValueThatFluxQuotesIsMaskedInRowsEventsAndWhatItApplied()
    {
        m_markers.insert("quoted", "swordfish");
        m_plane.kubectl("-n flux-system create secret generic quoted --from-literal=A=swordfish");
        m_it->define("app", configMap("a", "login: 'me/${A}'"),
                     "postBuild: {substituteFrom: [{kind: Secret, name: quoted}]}");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "app");
        const QString message = "Invalid value: \"swordfish\": must be a number";
        m_plane.patch(
            "-n flux-system kustomization/app --subresource=status",
            u"status: {conditions: [{type: Ready, status: 'False', reason: ReconciliationFailed, message: '%1', "
            "lastTransitionTime: '2026-01-01T00:00:00Z'}]}"_s.arg(message));
        m_plane.apply(
            u"{apiVersion: v1, kind: Event, metadata: {name: quoted, namespace: flux-system}, message: '%1', "
            "involvedObject: {kind: Kustomization, name: app, namespace: flux-system, uid: %2}}"_s
                .arg(message, m_plane.get("-n flux-system kustomization/app").value("metadata")["uid"].toString())
                .prepend("---\n"));
        const QString masked = "Invalid value: \"***\": must be a number";
        for (const char *command : {"status kustomizations", "why flux-system/app"})
            VERIFY_OUTCOME(run(command), 1, masked);

        WindowDriver ui(m_it->home, {{}, {}, "kustomizations"});
        ui.click("showTable");
        ui.clickRow("app");
        ui.openTab(2);
        EVENTUALLY(ui.text("events").contains(masked));
        ui.openTab(3);
        EVENTUALLY(ui.text("yaml").contains("must be a number"));
        QCOMPARE(leaksIn(allTextIn(ui.window)), QStringList());
        const ObjectId applied{{{}, "ConfigMap"}, m_it->space, "a"};
        QCOMPARE(finish(ui.window.session()->fetchForDisplay(applied, {})).value().value("data")["login"], "me/***");
    }

    void aGeneratedSecretWithEncryptedInputIsNotApplied()
    {
        m_it->define("app", configMap("a"), "decryption: {provider: sops}");
        m_it->write("app/login.env", "A=ENC[AES256_GCM,data:x]\nsops_mac=ENC[AES256_GCM,data:y]\n");
        const QString buildFile = "resources: [objects.yaml]\nsecretGenerator: [{name: login, envs: [login.env]}]\n";
        m_it->write("app/kustomization.yaml", buildFile);
        VERIFY_CONTAINS(m_it->fromCheckout("reconcile", "--yes flux-system/app"), "holds a hash of encrypted values");
        QCOMPARE(m_plane.writes(), QStringList());

        m_it->write("app/kustomization.yaml", buildFile + "generatorOptions: {disableNameSuffixHash: true}\n");
        m_plane.kubectl("create secret generic login -n " + m_it->space);
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "app");
        QCOMPARE(m_it->inventory(), QStringList({"a", "login"}));
    }

    void noSignalLeavesASecretInTheStagingFolder_data()
    {
        QTest::addColumn<int>("signal");
        for (const int number : {SIGHUP, SIGINT, SIGTERM, SIGQUIT, SIGKILL})
            QTest::newRow(sigabbrev_np(number)) << number;
    }

    void noSignalLeavesASecretInTheStagingFolder()
    {
        QFETCH(int, signal);
        m_it->fill("parent", secret("a", "stringData: {a: hunter2}"));
        const QTemporaryDir staging;
        const QTemporaryDir tools;
        QFile::setPermissions(writeFile(tools.filePath("kustomize"), "#!/bin/sh\nexec sleep 600\n"),
                              QFile::Permissions(0x7700));
        Program program(m_it->home, "render" + entry(),
                        {{"PATH=" + tools.path() + ":/usr/bin", "TMPDIR=" + staging.path()}, RLIM_INFINITY});
        EVENTUALLY(everythingUnder(staging).contains("hunter2"));
        program.send(signal);
        QVERIFY(!program.outcome().startsWith("hung"));
        EVENTUALLY(QDir(staging.path()).isEmpty());
    }
};

QTEST_MAIN(TestSecrecy)
#include "tst_secrecy.moc"
