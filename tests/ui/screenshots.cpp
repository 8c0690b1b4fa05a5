#include "tests/support/testing.h"
#include "tests/ui/largerepository.h"
#include "tests/ui/windowdriver.h"
#include "ui/theme/theme.h"

#include <QDialog>
#include <QPlainTextEdit>

/// The pictures of the manual. scripts/screenshots runs this in the sandbox.
class Screenshots : public QObject
{
    Q_OBJECT

    QTemporaryDir m_home;
    std::unique_ptr<WindowDriver> m_ui;

    static QString pictureFile(const QString &name) { return qEnvironmentVariable("PICTURES") + '/' + name + ".png"; }

    /// Of the whole window, unless \a part is given.
    void save(const QString &name, QWidget *part = nullptr)
    {
        EVENTUALLY(m_ui->window.isSettled());
        if (auto *sidebar = m_ui->find<Sidebar>())
            sidebar->setFocus();
        // Laying out takes several turns, so it waits until the picture stands still.
        QImage picture;
        EVENTUALLY(std::exchange(picture, m_ui->window.grab().toImage()) == m_ui->window.grab().toImage());
        QVERIFY((part ? part->grab().toImage() : picture).save(pictureFile(name)));
    }

    void showRow(const QString &page, const QString &name)
    {
        m_ui->openPage(page);
        m_ui->clickRow(name);
    }

private slots:
    void largeRepositories()
    {
        for (const int count : {100, 600}) {
            const FluxRepository repository;
            writeLargeRepository(repository, count);
            QVERIFY(QDir().rename(repository.path(), repository.outside("fleet")));
            m_ui = std::make_unique<WindowDriver>(m_home, WindowStart{.repository = {repository.outside("fleet")}});
            m_ui->window.resize(1440, 900);
            save(u"map-%1"_s.arg(count), m_ui->find<Page>());
            m_ui.reset();
        }
    }

    void light()
    {
        QVERIFY(QFile::copy(qEnvironmentVariable("KUBECONFIG"), m_home.filePath("kubeconfig")));
        QFile::remove(m_home.filePath("settings.json"));
        QVERIFY(QFile::copy(Settings::defaultPath(), m_home.filePath("settings.json")));
        m_ui = std::make_unique<WindowDriver>(m_home, WindowStart());
        m_ui->window.resize(1440, 860);
        EVENTUALLY(m_ui->column(1).value(0).startsWith("storefront"));
        m_ui->clickRow(m_ui->column(1).first());
        EVENTUALLY(m_ui->text("plan").contains("panic"));
        save("outage");

        m_ui->clickRow("mail");
        EVENTUALLY(m_ui->text("why").contains("The key"));
        save("overview");
        m_ui->openPage("Resources");
        m_ui->click("favourite-deployments");
        EVENTUALLY(m_ui->column(1).contains("storefront"));
        m_ui->clickRow("storefront");
        EVENTUALLY(m_ui->window.isSettled());
        m_ui->openTab("Logs");
        EVENTUALLY(m_ui->text("log").contains("panic"));
        save("resources");

        showRow("KMS secrets", "database");
        EVENTUALLY(m_ui->text("plan").contains("Will restart"));
        save("kmssecrets");
        showRow("Seeds", "europe-west");
        save("seeds");
        m_ui->click("automatic");
        EVENTUALLY(m_ui->canClick("confirm"));
        QVERIFY(m_ui->find<QDialog>()->grab().save(pictureFile("automatic")));
        m_ui->find<QDialog>()->reject();
        showRow("Pull secrets", "scanner");
        save("dockercfg");
        showRow("Pod workloads", "api-0");
        save("pods");
        m_ui->openPage("Checkout");
        save("checkout");
        m_ui->openPage("Timeline");
        save("timeline");
        m_ui->openPage("Fleet");
        m_ui->click("showReleases");
        QTest::keyClick(m_ui->table(), Qt::Key_End);
        EVENTUALLY(m_ui->find("destination"));
        save("fleet");
        m_ui->openPage("Resources");
        m_ui->clickRow("traefik");
        EVENTUALLY(m_ui->window.isSettled());
        m_ui->openTab("YAML");
        EVENTUALLY(m_ui->text("yaml").contains("image: "));
        auto *yaml = m_ui->find<QPlainTextEdit>("yaml");
        yaml->setTextCursor(yaml->document()->find("image:"));
        QTest::keyClick(yaml, Qt::Key_Return);
        EVENTUALLY(m_ui->text("blame").contains("Set by"));
        yaml->centerCursor();
        save("blame");

        m_ui->openPage("Flux");
        m_ui->clickNode("storefront");
        m_ui->openTab("Release");
        EVENTUALLY(m_ui->text("release").contains("From revision"));
        save("release");
        m_ui->clickNode("checkout");
        save("kustomizations");
        m_ui->clickNode("sessions");
        m_ui->click("applyChain");
        EVENTUALLY(m_ui->canClick("apply"));
        save("apply");
    }

    void dark()
    {
        Theme::apply(Appearance::Dark);
        m_ui->clickNode("search");
        save("kustomizations-dark");
    }

    void cleanupTestCase() { m_ui.reset(); }
};

QTEST_MAIN(Screenshots)
#include "screenshots.moc"
