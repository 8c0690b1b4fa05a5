#include "tests/support/testing.h"
#include "tests/ui/windowdriver.h"
#include "ui/theme/theme.h"

#include <QDialog>

/// The pictures of the manual. scripts/screenshots runs this in the sandbox.
class Screenshots : public QObject
{
    Q_OBJECT

    QTemporaryDir m_home;
    std::unique_ptr<WindowDriver> m_ui;

    static QString pictureFile(const QString &name) { return qEnvironmentVariable("PICTURES") + '/' + name + ".png"; }

    void save(const QString &name)
    {
        EVENTUALLY(m_ui->window.isSettled());
        m_ui->find<Sidebar>()->setFocus();
        // Laying out takes several turns, so it waits until the picture stands still.
        QImage picture;
        EVENTUALLY(std::exchange(picture, m_ui->window.grab().toImage()) == m_ui->window.grab().toImage());
        QVERIFY(picture.save(pictureFile(name)));
    }

    void showRow(const QString &page, const QString &name)
    {
        m_ui->openPage(page);
        m_ui->clickRow(name);
    }

private slots:
    void initTestCase()
    {
        QVERIFY(QFile::copy(qEnvironmentVariable("KUBECONFIG"), m_home.filePath("kubeconfig")));
        QVERIFY(QFile::copy(Settings::defaultPath(), m_home.filePath("settings.json")));
        m_ui = std::make_unique<WindowDriver>(m_home, WindowStart());
        m_ui->window.resize(1440, 860);
    }

    void light()
    {
        m_ui->clickRow("mail");
        EVENTUALLY(m_ui->column(5).first().contains("waiting. The key"));
        save("overview");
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
        m_ui->openPage("Kustomizations");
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
