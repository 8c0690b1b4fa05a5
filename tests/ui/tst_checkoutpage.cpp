#include "tests/support/controlplane.h"
#include "tests/support/fluxrepository.h"
#include "tests/support/fluxstandin.h"
#include "tests/ui/windowdriver.h"
#include "ui/pages/repository/editor.h"

#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPlainTextEdit>

/// The window on the sandbox's sample repository.
class TestCheckoutPage : public QObject
{
    Q_OBJECT

    std::unique_ptr<FluxRepository> m_repository;
    std::unique_ptr<QTemporaryDir> m_home;
    std::unique_ptr<WindowDriver> m_ui;

    WindowDriver &open(const QString &folder, const QString &view = {})
    {
        m_ui.reset();
        m_ui = std::make_unique<WindowDriver>(*m_home, WindowStart{.view = view, .repository = {folder}});
        return *m_ui;
    }

    void mend() { m_repository->replace("clusters/production/variables.yaml", "name: db-var", "name: db-vars"); }

    QStringList failing()
    {
        return m_ui->nodesWhere([](const NodeItem *node) { return isFailing(node->node().state); });
    }

    QStringList marked(const QString &mark)
    {
        return m_ui->nodesWhere([&mark](const NodeItem *node) { return node->mark() == mark; });
    }

    void openThroughTheMenu()
    {
        QTest::keySequence(&m_ui->window, QKeySequence::Open);
        EVENTUALLY(m_ui->find<QFileDialog>());
        auto *name = m_ui->find<QLineEdit>("fileNameEdit");
        name->setText(m_repository->path());
        QTest::keyClick(name, Qt::Key_Return);
        EVENTUALLY(!m_ui->repository().folder().isEmpty() && m_ui->window.isSettled());
    }

private slots:
    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        m_repository = std::make_unique<FluxRepository>();
        m_repository->copyIn(PILOTHOUSE_SOURCE_DIR "/resources/sandbox/repository");
        writeFile(m_home->filePath("my-editor"),
                  "#!/bin/sh\nprintf '%s\\n' \"$@\" >\"$0.new\" && mv \"$0.new\" \"$0.got\"\n");
        QFile::setPermissions(m_home->filePath("my-editor"), QFile::ReadOwner | QFile::ExeOwner);
    }

    void cleanup() { m_ui.reset(); }

    void aMissingConfigMapBlocksAChainUntilTheFixIsSaved()
    {
        const WindowDriver &ui = open({});
        QCOMPARE(ui.text("noticeTitle"), "Welcome to Pilothouse");
        openThroughTheMenu();
        QCOMPARE(failing(), QStringList({"checkout", "database", "db-vars", "reports", "shop"}));
        QCOMPARE(ui.nodesWhere(&NodeItem::isFirstCause), {"db-vars"});
        QCOMPARE(ui.text("name"), "database");

        ui.clickNode("checkout");
        VERIFY_CONTAINS(ui.text("why"), "ConfigMap flux-system/db-vars not found");
        ui.click("goToCause");
        QCOMPARE(ui.text("name"), "db-vars");
        ui.click("edit");
        const QString file = m_repository->path("clusters/production/infrastructure.yaml");
        const QString text = contentsOf(file);
        const qsizetype line = text.first(text.indexOf("name: db-vars")).count('\n') + 1;
        EVENTUALLY_EQUAL(QString(contentsOf(m_home->filePath("my-editor.got"))), u"+%1\n%2\n"_s.arg(line).arg(file));

        m_repository->replace("clusters/production/infrastructure.yaml", "name: db-vars", "name: db-var");
        EVENTUALLY(ui.window.isSettled() && failing().isEmpty());
        for (const char *name : {"database", "shop", "checkout", "reports"})
            QCOMPARE(ui.stateOf(name), State::Ready);
    }

    void thePanelListsObjectsAndVariablesWithLinksAndNoSecret()
    {
        mend();
        const WindowDriver &ui = open(m_repository->path());
        ui.click("showTable");
        ui.clickRow("shop");
        auto *objects = ui.find<QListWidget>("objects");
        QCOMPARE(objects->count(), 5);
        QTest::keyClick(objects, Qt::Key_End);
        VERIFY_CONTAINS(ui.text("yaml"), "..PLACEHOLDER_apiKey..");
        ui.openTab(1);
        VERIFY_CONTAINS(ui.text("variables"), "From Secret shop-secrets. In Secret shop-payment.");
        QVERIFY(!ui.text("variables").contains("sample-payment-key"));

        ui.clickLink("variables", "clusters/production/apps.yaml");
        EVENTUALLY(contentsOf(m_home->filePath("my-editor.got")).endsWith("apps.yaml\n"));
    }

    void aReleaseShowsItsChartsObjectsAndItsFaultWithALink()
    {
        mend();
        const WindowDriver &ui = open(m_repository->path());
        VERIFY_CONTAINS(ui.text("renderStatus"), "8 HelmReleases");
        ui.click("showTable");
        ui.clickRow("redis");
        VERIFY_CONTAINS(ui.text("why"), "of the chart store 0.9.2");
        VERIFY_CONTAINS(ui.text("yaml"), "..PLACEHOLDER_PASSWORD..");
        QTest::keyClick(ui.find("objects"), Qt::Key_End);
        VERIFY_CONTAINS(ui.text("yaml"), "image: redis:7.4");

        m_repository->replace("infrastructure/cache/redis.yaml", "1Gi", "1GB");
        EVENTUALLY(ui.text("why").contains("is not a quantity"));
        ui.click("edit");
        EVENTUALLY(contentsOf(m_home->filePath("my-editor.got")).startsWith("+19\n"));

        ui.click("renderOptions");
        QTest::keyClick(ui.find("rendersCharts"), Qt::Key_Space);
        ui.click("confirm");
        EVENTUALLY(ui.text("why").contains("Its chart is not."));
    }

    void theOpenClustersCrdsCheckWhatTheCheckoutHasNoneFor()
    {
        ControlPlane plane;
        plane.loadSample();
        writeFile(m_home->filePath("kubeconfig"), plane.kubeconfigFor("operator"));
        mend();
        m_repository->replace("infrastructure/cache/redis.yaml", "interval:", "intervall:");
        const WindowDriver &ui = open(m_repository->path());
        EVENTUALLY_EQUAL(failing(), QStringList{"cache"});
        ui.clickNode("cache");
        VERIFY_CONTAINS(ui.text("why"),
                        "By the cluster's CRD, the server would refuse HelmRelease redis: spec.intervall");
    }

    void variablesCanBeSuppliedAndAreNeverSaved()
    {
        const WindowDriver &ui = open(m_repository->path());
        ui.click("renderOptions");
        auto *variables = ui.find<QPlainTextEdit>("suppliedVariables");
        QTest::keyClicks(variables, "DB_VERSION");
        ui.click("confirm");
        VERIFY_CONTAINS(ui.text("optionsFault"), "is not NAME=VALUE");
        QTest::keyClicks(variables, "=hunter2");
        QTest::keyClick(variables, Qt::Key_Return);
        QTest::keyClicks(variables, "DB_STORAGE=1Gi");
        ui.click("confirm");
        EVENTUALLY(ui.window.isSettled() && ui.graph() && failing().isEmpty());
        QCOMPARE(marked("1 warning"), {"database"});
        VERIFY_CONTAINS(contentsOf(m_home->filePath("settings.json")), "clusters/production");
        QVERIFY(!contentsOf(m_home->filePath("settings.json")).contains("hunter2"));
    }

    void changesSinceARefAreMarkedListedAndCopied()
    {
        mend();
        m_repository->commit();
        const WindowDriver &ui = open(m_repository->path());
        auto *base = ui.find<QLineEdit>("base");
        QTest::keyClicks(base, "mai\r");
        EVENTUALLY(ui.text("caveat").contains("Git cannot read \"mai\""));
        QTest::keyClicks(base, "n\r");
        m_repository->replace("apps/checkout/release.yaml", "2.7.3", "2.8.0");
        EVENTUALLY_EQUAL(marked("changed"), QStringList({"checkout", "release checkout"}));

        ui.click("showChanges");
        VERIFY_CONTAINS(ui.text("allChanges"), "Will restart\nDeployment shop/checkout");
        VERIFY_CONTAINS(ui.text("allChanges"), "+ registry.example.com/shop/checkout:2.8.0");
        ui.click("copyMarkdown");
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "### `flux-system/checkout` changed");
    }

    void theChosenClusterAndTheFoundRootAreRemembered()
    {
        m_repository = std::make_unique<FluxRepository>();
        for (const QString name : {"one", "two"}) {
            m_repository->write("deploy/clusters/" + name + "/ks.yaml", kustomization(name, "./apps"));
            m_repository->write("deploy/apps/a.yaml", configMap("a"));
        }
        const WindowDriver &first = open(m_repository->path());
        QCOMPARE(first.text("noticeTitle"), "Choose a cluster");
        QTest::keyClick(first.find("entries"), Qt::Key_Down);
        QTest::keyClick(first.find("entries"), Qt::Key_Return);
        EVENTUALLY_EQUAL(first.text("name"), "two");
        VERIFY_CONTAINS(first.text("caveat"), "the source root is taken to be deploy/");

        const WindowDriver &second = open(m_repository->path());
        QCOMPARE(second.text("name"), "two");
        QCOMPARE(second.text("caveat"), "");
        VERIFY_CONTAINS(second.text("renderStatus"), "source root deploy/");
        QTest::keyClick(second.find("entry"), Qt::Key_Up);
        EVENTUALLY_EQUAL(second.text("name"), "one");
    }

    void whatCannotBeOpenedSaysWhy()
    {
        VERIFY_CONTAINS(open(m_repository->path("nowhere")).text("noticeCause"), "does not exist");
        QCOMPARE(open(m_repository->path("apps/shop")).text("noticeTitle"), "No Flux Kustomizations");
    }

    void theSameGraphShowsTheClusterOrBothWithTheirDifferences()
    {
        ControlPlane plane;
        plane.loadSample();
        const FluxStandIn flux(plane.adminConfig());
        EVENTUALLY(flux.hasConverged());
        writeFile(m_home->filePath("kubeconfig"), plane.kubeconfigFor("operator"));
        mend();
        m_repository->replace("clusters/production/apps.yaml", "name: alerts", "name: paging");
        open(m_repository->path());

        // Next time, the page comes back to the same repository by itself.
        const WindowDriver &ui = open({}, "checkout");
        QCOMPARE(ui.failureCount("Checkout"), 0);
        ui.click("showCluster");
        EVENTUALLY(ui.window.isSettled() && failing().contains("databse"));
        ui.click("showBoth");
        EVENTUALLY(ui.window.isSettled() && !ui.nodes().contains("databse"));
        QCOMPARE(marked("cluster only"), {"alerts"});
        QCOMPARE(marked("checkout only"),
                 QStringList({"db-vars", "flux-system", "paging", "redis", "release alerts", "release checkout",
                              "release indexer", "release reports", "release search", "release sessions"}));
        QCOMPARE(marked("differs"), QStringList({"indexer", "reports"}));
        QVERIFY(marked("fails in cluster").contains("cache"));
        ui.clickNode("reports");
        VERIFY_CONTAINS(ui.text("againstCluster"), "dependsOn: database in the checkout, and databse in the cluster.");
        QCOMPARE(plane.writes(), QStringList());
    }

    void eachEditorIsGivenTheLineInItsOwnWayAndNoShell()
    {
        const QString file = "/a b/$(c){line}.yaml";
        QCOMPARE(editorCommand("code --wait", file, 7), QStringList({"code", "--wait", "--goto", file + ":7"}));
        QCOMPARE(editorCommand("/usr/bin/vim", file, 0),
                 QStringList({"x-terminal-emulator", "-e", "/usr/bin/vim", "+1", file}));
        QCOMPARE(editorCommand("kitty nvim +{line} {file}", file, 7), QStringList({"kitty", "nvim", "+7", file}));
    }
};

QTEST_MAIN(TestCheckoutPage)
#include "tst_checkoutpage.moc"
