#include "tests/support/controlplane.h"
#include "tests/support/fluxstandin.h"
#include "tests/ui/windowdriver.h"
#include "ui/shell/windows.h"

#include <QClipboard>
#include <QComboBox>
#include <QDBusConnection>
#include <QDesktopServices>
#include <QFileDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTextEdit>

/// A desktop: it opens files, and has a notification service on a real session bus.
class Desktop : public QObject
{
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.freedesktop.Notifications")

public:
    QStringList shown;

public slots:
    void open(const QUrl &url) { shown.append(url.toLocalFile()); }

    // NOLINTNEXTLINE(readability-identifier-naming): the interface names it.
    uint Notify(const QString & /*application*/, uint /*replaces*/, const QString & /*icon*/, const QString &summary,
                const QString &body, const QStringList & /*actions*/, const QVariantMap & /*hints*/, int /*timeout*/)
    {
        shown.append(summary + " | " + body);
        return 1;
    }
};

/// What people expect of any console.
class TestHabits : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    std::unique_ptr<QTemporaryDir> m_home;
    QProcess m_bus;

    QByteArray twoContexts()
    {
        return m_plane.kubeconfigFor("operator")
            .replace("contexts: [", "contexts: [{name: 'my other', context: {cluster: test, user: test}}, "
                                    "{name: torn, context: {cluster: none}}, ");
    }

    static void pick(const WindowDriver &ui, const QString &path)
    {
        EVENTUALLY(ui.find<QFileDialog>());
        ui.find<QLineEdit>("fileNameEdit")->setText(path);
        QTest::keyClick(ui.find("fileNameEdit"), Qt::Key_Return);
    }

    static QColor stripeOf(MainWindow &window)
    {
        return window.findChild<QWidget *>("stripe")->grab().toImage().pixelColor(5, 1);
    }

private slots:
    void initTestCase()
    {
        m_bus.start("dbus-daemon", {"--session", "--nofork", "--print-address"});
        QVERIFY(m_bus.waitForReadyRead(waitLimit));
        qputenv("DBUS_SESSION_BUS_ADDRESS", m_bus.readLine().trimmed());
        m_plane.loadSample();
        const FluxStandIn flux(m_plane.adminConfig());
        EVENTUALLY(flux.hasConverged());
    }

    void cleanupTestCase()
    {
        m_bus.terminate();
        m_bus.waitForFinished();
    }

    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        writeFile(m_home->filePath("kubeconfig"), twoContexts());
    }

    void thePaletteFindsObjectsPagesContextsAndActionsAndNeverWrites()
    {
        WindowDriver ui(*m_home, {{}, "ingress", "activity"});
        ui.go("east seed", "us-east");
        EVENTUALLY_EQUAL(ui.text("pageTitle") + ui.text("name"), "Seedsus-east");
        QVERIFY(ui.window.place().namespaceName.isEmpty());

        ui.window.activateWindow();
        ui.unlock();
        m_plane.forgetAudit();
        EVENTUALLY(ui.canClick("reconcile"));
        ui.go("reconc", "Reconcile");
        EVENTUALLY(ui.window.focusWidget() == ui.find("reconcile"));
        QCOMPARE(m_plane.writes(), QStringList());

        ui.go("activ", "Activity");
        QCOMPARE(ui.text("pageTitle"), "Activity");
        ui.go("other context", "my other");
        EVENTUALLY(ui.window.session() && ui.window.session()->cluster().config().name == "my other");
        ui.go("shortcuts", "Keyboard Shortcuts");
        VERIFY_CONTAINS(ui.text("shortcuts"), "Ctrl+K");
    }

    void backAndForwardRetraceObjectsAndPages()
    {
        WindowDriver ui(*m_home, {.view = "kustomizations"});
        ui.clickNode("shop");
        ui.click("goToCause");
        QTest::keyClick(&ui.window, Qt::Key_5, Qt::ControlModifier);
        EVENTUALLY(ui.window.isSettled() && ui.text("pageTitle") == "Seeds");
        const auto step = [&ui](Qt::Key key) {
            QTest::keyClick(&ui.window, key, Qt::AltModifier);
            return ui.text("name");
        };
        QCOMPARE(step(Qt::Key_Left), "db-vars");
        QCOMPARE(step(Qt::Key_Left), "shop");
        QCOMPARE(step(Qt::Key_Right), "db-vars");
        ui.clickNode("cache");
        QCOMPARE(step(Qt::Key_Right), "cache");
    }

    void anObjectIsCopiedAsMaskedYamlOrAsACommandThatWorks()
    {
        WindowDriver ui(*m_home, {"my other", {}, "kustomizations"});
        ui.clickNode("shop-secrets");
        QTest::keyClick(&ui.window, Qt::Key_Y, Qt::ControlModifier | Qt::ShiftModifier);
        EVENTUALLY_EQUAL(
            yaml("---\na: 1\n" + QGuiApplication::clipboard()->text())["data"].toObject()["PAYMENT_API_KEY"], "***");

        ui.clickNode("shop");
        QTest::keyClick(&ui.window, Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QProcess shell;
        shell.setEnvironment({"KUBECONFIG=" + m_home->filePath("kubeconfig"), "HOME=" + m_home->path(),
                              "PATH=" + qEnvironmentVariable("PATH")});
        shell.start("/bin/sh", {"-c", QGuiApplication::clipboard()->text()});
        QVERIFY(shell.waitForFinished(waitLimit));
        VERIFY_CONTAINS(shell.readAllStandardOutput(), "path: ./apps/shop");
    }

    void yamlIsSearchedAndTimesAreExactOnHover()
    {
        WindowDriver ui(*m_home, {.view = "kustomizations"});
        ui.clickNode("shop");
        ui.openTab(3);
        EVENTUALLY(ui.text("yaml").contains("dependsOn"));
        auto *view = ui.find<QPlainTextEdit>("yaml");
        view->setFocus();
        QTest::keyClick(view, Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(ui.window.focusWidget(), "DATABASE");
        QCOMPARE(view->extraSelections().size(), 2);
        const int first = view->textCursor().position();
        QTest::keyClick(ui.window.focusWidget(), Qt::Key_Return);
        QCOMPARE_GT(view->textCursor().position(), first);
        QTest::keyClick(ui.window.focusWidget(), Qt::Key_Return);
        QCOMPARE(view->textCursor().position(), first);
        QTest::keyClick(ui.window.focusWidget(), Qt::Key_Escape);
        QVERIFY(!ui.find("find") && view->extraSelections().isEmpty());

        ui.openTab(1);
        const QString hover = ui.find<QTextEdit>("status")->document()->find(" ago").charFormat().toolTip();
        QVERIFY2(hover.contains(QRegularExpression(R"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)")), qPrintable(hover));
    }

    void eachContextGetsItsOwnWindowAndColourAndTheLastOneIsRemembered()
    {
        const auto workspace = WindowDriver::workspaceIn(*m_home);
        const auto makePages = [&workspace] { return WindowDriver::pagesFor(*workspace); };
        Windows windows(*workspace, makePages);
        MainWindow &first = windows.resume(makePages(), {});
        QCOMPARE(first.place().view, "overview");
        for (int times = 0; times < 2; ++times)
            WindowDriver::goIn(first, "other window", "my other");
        QCOMPARE(windows.all().size(), 2);
        MainWindow &second = *windows.all().last();
        WindowDriver::goIn(second, "red colour", "Red");
        QCOMPARE(stripeOf(second), QColor(0xdc2626));
        QVERIFY(stripeOf(first) != stripeOf(second));
        WindowDriver::goIn(second, "seeds page", "Seeds");
        second.resize(790, 590);
        const QSize size = second.size();
        first.close();
        second.close();
        EVENTUALLY(windows.all().isEmpty());

        const auto later = WindowDriver::workspaceIn(*m_home);
        Windows again(*later, {});
        MainWindow &resumed = again.resume(WindowDriver::pagesFor(*later), {});
        QCOMPARE(resumed.place().context + ' ' + resumed.place().view, "my other seeds");
        QCOMPARE(stripeOf(resumed), QColor(0xdc2626));
        QCOMPARE(resumed.height(), size.height());
    }

    void aBrokenContextIsListedWithItsFault()
    {
        const WindowDriver ui(*m_home, {.view = "activity"});
        const auto *contexts = ui.find<QComboBox>("context");
        QCOMPARE(contexts->itemText(2), "torn · broken");
        VERIFY_CONTAINS(contexts->itemData(2, Qt::ToolTipRole).toString(), "is not defined");
    }

    void aNewcomerIsWelcomedAndAddsAKubeconfig()
    {
        QFile::rename(m_home->filePath("kubeconfig"), m_home->filePath("downloaded.yaml"));
        {
            const WindowDriver ui(*m_home, {.view = "activity"});
            QCOMPARE(ui.text("noticeTitle"), "Welcome to Pilothouse");
            QTest::mouseClick(ui.find("noticeTitle")->parentWidget()->findChild<QAbstractButton *>(), Qt::LeftButton);
            pick(ui, m_home->filePath("downloaded.yaml"));
            EVENTUALLY_EQUAL(ui.text("identity"), "as operator");
        }
        WindowDriver later(*m_home, {.view = "kustomizations"});
        QCOMPARE(later.window.place().context, "test (downloaded.yaml)");
        QTest::keyClick(&later.window, Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "/downloaded.yaml --context=test ");
    }

    void everyControllerHasSettings()
    {
        WindowDriver ui(*m_home, {.view = "seeds"});
        for (const char *title : {"Flux…", "KMS secrets…", "Pull secrets…", "Pod workloads…"}) {
            ui.go(QString(title).chopped(1) + " settings", title);
            QVERIFY(ui.find<QDialog>()->findChild<QLineEdit *>());
            ui.find<QDialog>()->reject();
        }
        ui.go("seeds settings", "Seeds…");
        ui.find<QLineEdit>("kkp-namespace")->selectAll();
        QTest::keyClicks(ui.find("kkp-namespace"), "elsewhere\r");
        EVENTUALLY(ui.text("why").contains("KKP ignores Seeds outside its namespace, elsewhere."));
    }

    void theHelpMenuOpensTheLog()
    {
        Desktop desktop;
        QDesktopServices::setUrlHandler("file", &desktop, "open");
        const auto restore = qScopeGuard([] { QDesktopServices::unsetUrlHandler("file"); });
        WindowDriver ui(*m_home, {.view = "activity"});
        ui.go("open log", "Open Log");
        EVENTUALLY_EQUAL(desktop.shown, QStringList{m_home->filePath("pilothouse.log")});
    }

    void aNewFailureIsNotifiedIfThatIsWanted()
    {
        Desktop desktop;
        QDBusConnection bus =
            QDBusConnection::connectToBus(qEnvironmentVariable("DBUS_SESSION_BUS_ADDRESS"), "desktop");
        QVERIFY(bus.registerObject("/org/freedesktop/Notifications", &desktop, QDBusConnection::ExportAllSlots));
        QVERIFY(bus.registerService("org.freedesktop.Notifications"));
        const auto fail = [this](const QString &what, const QString &message) {
            m_plane.patch("--subresource=status " + what,
                          "status: {conditions: [{type: Ready, status: 'False', reason: BuildFailed, message: '"
                              + message + "', lastTransitionTime: '2026-01-01T00:00:00Z'}]}");
        };
        WindowDriver ui(*m_home, {});
        fail("-n ingress helmrelease/traefik", "unwanted");
        EVENTUALLY(ui.column(1).contains("traefik"));
        ui.go("notify", "Notify of New Failures");
        fail("-n flux-system kustomization/ingress", "<b>broken</b>");
        EVENTUALLY(!desktop.shown.isEmpty());
        QCOMPARE(desktop.shown.size(), 1);
        QVERIFY2(desktop.shown.first().startsWith("test: Kustomization flux-system/ingress | &lt;b&gt;broken"),
                 qPrintable(desktop.shown.first()));
    }
};

QTEST_MAIN(TestHabits)
#include "tst_habits.moc"
