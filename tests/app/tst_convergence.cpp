#include "tests/support/applyfixture.h"
#include "tests/support/consulagent.h"
#include "tests/support/faultproxy.h"
#include "tests/support/kmsfixture.h"
#include "tests/support/meshfixture.h"
#include "tests/support/podnetwork.h"
#include "tests/support/pullfixture.h"

#include <QRandomGenerator>

namespace {

constexpr int stepsPerSeed = 40;

/// One namespace with work for all five controllers, the program running them, and what should come of it.
class Platform
{
public:
    Platform(ControlPlane &plane, quint32 seed)
        : m_plane(plane)
        , m_random(seed)
        , m_proxy(plane.server())
        , m_accounts(plane)
        , m_kms(plane)
        , m_mesh(plane)
        , m_flux(plane)
        , m_consul(plane)
    {
        writeFile(m_flux.home.filePath("kubeconfig"), plane.kubeconfigFor("operator", m_proxy.url()));
        m_kms.create("resyncInterval: 5");
        m_mesh.addService();
        m_flux.define("app", {});
        m_accounts.add("Secret", "theirs", "type: kubernetes.io/dockercfg, stringData: {.dockercfg: '{}'}");
        m_accounts.add("ConfigMap", "theirs");
        m_consul.call("PUT", "catalog/register", "{Node: theirs, Address: 192.0.2.1, Service: {Service: web}}");
        m_bystanders = bystanders();
        rotatePassword();
        commitSomething();
        startConsole();
    }

    void takeARandomStep()
    {
        static const QList steps{&Platform::rotatePassword,  &Platform::spoilSecret,     &Platform::toggleAccount,
                                 &Platform::deleteHalfAPair, &Platform::togglePod,       &Platform::deregisterAPod,
                                 &Platform::spoilSeed,       &Platform::commitSomething, &Platform::toggleAccount,
                                 &Platform::togglePod,       &Platform::cutConnections,  &Platform::loseAReply,
                                 &Platform::restartConsole};
        std::invoke(steps.at(m_random.bounded(steps.size())), this);
        // Not a wait for anything: it varies how far the controllers get between steps.
        QTest::qWait(m_random.bounded(500));
    }

    /// Everything that is not yet as it should be.
    QStringList differences()
    {
        m_proxy.setMode(FaultProxy::Mode::Pass);
        QStringList found = m_accounts.unsoundAccounts();
        const auto expect = [&found](const QStringList &actual, const QStringList &wanted) {
            if (actual != wanted)
                found.append(u"%1 in place of %2"_s.arg(actual.join(','), wanted.join(',')));
        };
        QStringList instances;
        for (const QString &pod : std::as_const(m_pods))
            instances += {"n1-virtual/" + pod + "-web passing", "n1-virtual/" + pod + "-web-sidecar-proxy passing"};
        expect(m_consul.instances(), instances);
        expect({m_kms.dataOf()}, {"PASS=" + m_password + " USER=admin"});
        expect(namesOf("configmaps", "made-"), m_configMaps);
        expect(m_flux.inventory(), m_configMaps);
        expect({m_plane.get("-n kubermatic seed/us-east").value("status")["phase"].toString()}, {"Healthy"});
        // A deleted account leaves neither of its Secrets behind.
        expect({QString::number(namesOf("secrets", "app-").size())}, {QString::number(2 * m_accountNames.size())});
        return found;
    }

    [[nodiscard]] bool hasSparedBystanders() const { return bystanders() == m_bystanders; }

    /// Ends the console, and gives all that any run of it has printed.
    QString stopConsole()
    {
        m_console->terminate();
        return m_printed + m_console->outcome();
    }

    /// Those that are in \a printed, or in a file that the console has left.
    [[nodiscard]] QStringList leakedSecrets(const QString &printed) const
    {
        QStringList secrets{"marker-password", KmsFixture::clientSecret, m_consul.token};
        for (const QJsonValue &token : m_accounts.secrets("service-account-token"))
            secrets.append(PullFixture::dataOf(token, "token").last(40));
        const QString seen = printed + everythingUnder(m_flux.home);
        secrets.removeIf([&seen](const QString &secret) { return !seen.contains(secret); });
        return secrets;
    }

private:
    [[nodiscard]] QByteArray bystanders() const
    {
        return m_accounts.kubectl("get secret/theirs secret/login configmap/theirs -o json")
               + QJsonDocument(m_consul.call("GET", "catalog/node/theirs").toObject()).toJson();
    }

    [[nodiscard]] QStringList namesOf(const QString &resource, const QString &prefix) const
    {
        const QString all = m_accounts.kubectl("get -o jsonpath={.items[*].metadata.name} " + resource);
        return all.split(' ').filter(QRegularExpression('^' + prefix));
    }

    /// Adds one of four names to a sorted list, or takes it out.
    QString toggleIn(QStringList &names, const QString &prefix)
    {
        const QString name = prefix + QString::number(m_random.bounded(4));
        if (!names.removeOne(name))
            names.append(name);
        names.sort();
        return name;
    }

    void startConsole()
    {
        const QString command =
            "run kustomizations kmssecrets seeds dockercfg pods --local --registry-url reg.example "
            "--consul-transparent-proxy false -n flux-system,kubermatic,%1 --consul-allow %1 --kms-allow %2";
        Program::Options options = ApplyFixture::withTools();
        options.environment += {"CONSUL_HTTP_ADDR=" + m_consul.url, "CONSUL_HTTP_TOKEN=" + m_consul.token};
        m_console = std::make_unique<Program>(m_flux.home, command.arg(m_accounts.home, m_kms.kms.url()), options);
        EVENTUALLY(m_console->printed().contains("in charge"));
    }

    void restartConsole()
    {
        m_console->kill();
        m_printed += m_console->outcome();
        // In place of waiting for them to run out.
        m_plane.kubectl("delete leases --all");
        m_proxy.setMode(FaultProxy::Mode::Pass);
        startConsole();
    }

    void cutConnections()
    {
        m_proxy.setMode(FaultProxy::Mode::Refuse);
        m_proxy.setMode(FaultProxy::Mode::Pass);
    }

    void loseAReply() { m_proxy.setMode(FaultProxy::Mode::LoseNextReply); }

    void rotatePassword()
    {
        m_password = u"marker-password-%1"_s.arg(m_random.generate());
        m_kms.kms.put("prod", "app/PASS", m_password);
        m_kms.kms.revokeTokens();
    }

    void spoilSecret() { m_accounts.kubectl("delete --ignore-not-found secret/out"); }

    void toggleAccount()
    {
        const QString name = toggleIn(m_accountNames, "app-");
        m_accounts.kubectl((m_accountNames.contains(name) ? "create sa " : "delete sa ") + name);
    }

    void deleteHalfAPair()
    {
        if (const QStringList names = namesOf("secrets", "app-"); !names.isEmpty())
            m_accounts.kubectl("delete --ignore-not-found --wait=false secret/"
                               + names.at(m_random.bounded(names.size())));
    }

    void togglePod()
    {
        if (const QString name = toggleIn(m_pods, "pod-"); m_pods.contains(name))
            m_mesh.add({.name = name, .mark = MeshFixture::v1Mark});
        else
            m_mesh.remove(name);
    }

    void deregisterAPod()
    {
        m_consul.call("PUT", "catalog/deregister",
                      u"{Node: n1-virtual, ServiceID: pod-%1-web}"_s.arg(m_random.bounded(4)));
    }

    void spoilSeed() { m_plane.patch("-n kubermatic seed/us-east --subresource=status", "status: {phase: Invalid}"); }

    void commitSomething()
    {
        toggleIn(m_configMaps, "made-");
        QString objects;
        for (const QString &name : std::as_const(m_configMaps))
            objects += configMap(name);
        m_flux.fill("app", objects);
        m_flux.publish();
    }

    ControlPlane &m_plane;
    QRandomGenerator m_random;
    FaultProxy m_proxy;
    // Each counts its namespaces in the same way, so they share one.
    PullFixture m_accounts;
    KmsFixture m_kms;
    MeshFixture m_mesh;
    ApplyFixture m_flux;
    ConsulAgent m_consul;
    std::unique_ptr<Program> m_console;
    QString m_printed;
    QByteArray m_bystanders;
    QString m_password;
    QStringList m_accountNames;
    QStringList m_pods;
    QStringList m_configMaps;
};

} // namespace

/// All five controllers in one program, under random edits, deletions, faults and kills.
class TestConvergence : public QObject
{
    Q_OBJECT

    ControlPlane m_plane{ControlPlane::Controllers::Real};
    PodNetwork m_artifacts{m_plane.file({})};

private slots:
    void initTestCase()
    {
        m_plane.loadSample();
        KmsFixture::installCrd(m_plane);
    }

    void whateverHappensAllEndsAsItShould_data()
    {
        QTest::addColumn<int>("seed");
        for (int seed = 1; seed <= std::max(2, qEnvironmentVariableIntValue("SEEDS")); ++seed)
            QTest::addRow("%d", seed) << seed;
    }

    void whateverHappensAllEndsAsItShould()
    {
        QFETCH(const int, seed);
        Platform platform(m_plane, seed);
        for (int step = 0; step < stepsPerSeed; ++step)
            platform.takeARandomStep();

        // The proxy and the stand-ins live on this thread, and get their turn only between looks.
        QStringList differences = platform.differences();
        const QDeadlineTimer deadline(2 * std::chrono::milliseconds(waitLimit));
        while (!differences.isEmpty() && !deadline.hasExpired()) {
            QTest::qWait(1000);
            differences = platform.differences();
        }
        const QString printed = platform.stopConsole();
        QVERIFY2(differences.isEmpty(), qPrintable(differences.join("; ") + '\n' + printed.right(3000)));
        QVERIFY(platform.hasSparedBystanders());
        QCOMPARE(platform.leakedSecrets(printed), QStringList());
    }
};

QTEST_GUILESS_MAIN(TestConvergence)
#include "tst_convergence.moc"
