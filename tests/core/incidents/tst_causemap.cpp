#include "core/incidents/causemap.h"
#include "core/incidents/report.h"
#include "core/kube/kinds/consumer.h"
#include "core/objects/kinds.h"
#include "tests/support/testing.h"

using namespace Incidents;

class TestCauseMap : public QObject
{
    Q_OBJECT

    static ObjectId id(const QString &kind, const QString &name) { return {{{}, kind}, "shop", name}; }

    static Statement waiting(const ObjectId &waiter, const ObjectId &needed)
    {
        return {{waiter, State::Blocked, "It waits.", {{needed, Link::Kind::Uses, true}}}};
    }

    static QStringList headlines(const QList<Statement> &statements)
    {
        QStringList lines;
        const CauseMap map(statements);
        for (const Incident &incident : map.incidents())
            lines.append(incident.cause.id.name + ": " + incident.impact());
        return lines;
    }

    const ObjectId m_secret = id("Secret", "login");

private slots:
    void aMakerIsTheCauseOfWhatItHasNotMadeOnlyIfItIsInTrouble()
    {
        const auto with = [this](State state) {
            return headlines({{{id("KMSSecret", "maker"), state}, {{m_secret}}},
                              waiting(id("Pod", "a"), m_secret),
                              waiting(id("Pod", "b"), m_secret)});
        };
        for (const State state : {State::Failed, State::Drifted, State::Pending, State::Suspended})
            QCOMPARE(with(state), {"maker: 1 Secret and 2 Pods are waiting"});
        QCOMPARE(with(State::Ready), {"login: 2 Pods are waiting"});
    }

    void aFailingMakerHoldsUpNobodyWhoHasItsProduct()
    {
        const Statement user{{id("Pod", "a"), State::Failed, "It crashes.", {{m_secret, Link::Kind::Uses}}}};
        QCOMPARE(headlines({{{id("KMSSecret", "maker"), State::Failed}, {{m_secret}}}, user}),
                 QStringList({"maker: ", "a: "}));
    }

    void aChildThatFailsByItselfIsNotItsParentsFault()
    {
        const ObjectId child = id("Kustomization", "child");
        QCOMPARE(
            headlines({{{id("Kustomization", "parent"), State::Failed}, {{child}}}, {{child, State::Failed}}}).size(),
            2);
    }

    void aMakerThatNeedsItsOwnProductIsNoCauseOfIt()
    {
        Statement maker = waiting(id("Kustomization", "maker"), m_secret);
        maker.products = {{m_secret}};
        QCOMPARE(headlines({maker}), {"login: 1 Kustomization is waiting"});
    }

    void whatAFailingPodMakesWaitsWithIt()
    {
        const Statement inConsul{{id("Pod", "a"), State::Ready, "Consul agrees."},
                                 {{id("ConsulWorkload", "a"), "No traffic."}}};
        QCOMPARE(headlines({inConsul}), QStringList());
        QCOMPARE(headlines({inConsul, waiting(id("Pod", "a"), m_secret)}),
                 {"login: 1 Pod and 1 ConsulWorkload are waiting"});
    }

    void anOutageComesFirstAndThenWhatHoldsUpMost()
    {
        QList<Statement> statements{{{id("Pod", "api-x"), State::Failed, "It crashes."}},
                                    waiting(id("Deployment", "api"), id("Pod", "api-x"))};
        for (const QString name : {"web-a", "web-b", "web-c"}) {
            statements.append(Statement{{id("Pod", name), State::Failed, name}, {}, {.uid = name, .likeness = "web"}});
            statements.append(waiting(id("Deployment", "web"), id("Pod", name)));
        }
        QCOMPARE(headlines(statements), QStringList({"web-a: 2 more Pods fail alike; 1 Deployment is waiting",
                                                     "api-x: 1 Deployment is waiting"}));
        statements[1].details = {.uid = "api", .isOutage = true};
        QCOMPARE(headlines(statements).first(), "api-x: 1 workload is down; 1 Deployment is waiting");
    }

    void aPictureHoldsAFewOfEachKind()
    {
        QList<Statement> statements;
        for (int i = 0; i < 100; ++i)
            statements.append(waiting(id("Pod", QString::number(i)), m_secret));
        const Graph picture = CauseMap(statements).around(m_secret);
        QCOMPARE(picture.nodes().size(), 10);
        QVERIFY(std::ranges::any_of(picture.nodes(), [](const Node &node) { return node.id.name == "92 more"; }));
    }

    void aReportKeepsOthersTextAsTextAndMasksCredentials()
    {
        const CauseMap map({{{m_secret, State::Failed, "`<b>@all</b>` at https://me:marker@host/\n# Title"}},
                            waiting(id("Pod", "a"), m_secret)});
        const QString report = markdownOf(map.incidents().first(), map.graph(), {"prod", {}, "a (1).png"});
        VERIFY_CONTAINS(report, "- `Secret/shop/login` (failed): `` `<b>@all</b>` at https://***@host/ # Title ``\n");
        VERIFY_CONTAINS(report, "(a%20%281%29.png)");
        VERIFY_CONTAINS(report, "## Waiting\n\n- `Pod/shop/a` (blocked)");
    }

    void aCrashLoopIsOneIncidentAtAnyPointOfIt()
    {
        const auto findingWith = [](const QString &status) {
            return Finding(podKind, yaml("status: {" + status + '}'));
        };
        const QString killed = "{terminated: {exitCode: 137, reason: OOMKilled}}";
        const Finding ended = findingWith("containerStatuses: [{name: c, state: " + killed + "}]");
        QCOMPARE(ended.trouble, "Container c is killed for using too much memory (OOMKilled).");
        for (const QString state : {"waiting: {reason: CrashLoopBackOff}", "running: {}"}) {
            const QString container = "{name: c, restartCount: 3, state: {" + state + "}, lastState: " + killed + '}';
            QCOMPARE(findingWith("containerStatuses: [" + container + ']').likeness, ended.likeness);
        }
        QCOMPARE(findingWith("reason: Evicted, message: low on memory").trouble,
                 "It is not running: Evicted (low on memory).");
    }

    void aPodAwaitsOnlyWhatItsPresentStepNeeds()
    {
        const auto awaitedAt = [](const QString &reason) {
            const QString pod =
                R"({metadata: {namespace: shop}, status: {containerStatuses: [{state: {waiting: {reason: %1}}}]},
                spec: {containers: [{envFrom: [{secretRef: {name: login}}]}], volumes: [{configMap: {name: files}}]}})";
            QList<ObjectId> awaited;
            std::ranges::transform(Finding(podKind, yaml(pod.arg(reason))).suspects, std::back_inserter(awaited),
                                   &Suspect::id);
            return awaited;
        };
        QCOMPARE(awaitedAt("ContainerCreating"), {id("ConfigMap", "files")});
        QCOMPARE(awaitedAt("CreateContainerConfigError"), {m_secret});
        QVERIFY(awaitedAt("CrashLoopBackOff").isEmpty());
    }

    void aWorkloadsUsesAreRead()
    {
        const Consumer web({"apps", "Deployment"}, yaml(R"({metadata: {namespace: shop}, spec: {
            template: {spec: {imagePullSecrets: [{name: pull}],
              initContainers: [{name: i, env: [{valueFrom: {configMapKeyRef: {name: flags, optional: true}}}]}],
              volumes: [{projected: {sources: [{secret: {name: login}}]}}, {persistentVolumeClaim: {claimName: data}}]}}}})"));
        QCOMPARE(web.used, QSet<ObjectId>({m_secret, id("Secret", "pull"), id("ConfigMap", "flags"),
                                           id("PersistentVolumeClaim", "data")}));
    }
};

QTEST_APPLESS_MAIN(TestCauseMap)
#include "tst_causemap.moc"
