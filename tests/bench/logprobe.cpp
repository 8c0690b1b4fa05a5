#include "tests/bench/pulse.h"
#include "tests/support/deskfixture.h"
#include "tests/support/podnetwork.h"
#include "tests/ui/windowdriver.h"

/// Follows a container that logs 10,000 lines a second. The kubelet's stand-in runs on the window's own thread.
class LogProbe : public QObject
{
    Q_OBJECT

    static QString residentMemory()
    {
        return QString(contentsOf("/proc/self/status")).section("VmRSS:", 1).section('\n', 0, 0).trimmed();
    }

private slots:
    void flood()
    {
        ControlPlane plane;
        plane.apply(KubeletStandIn::node("worker"));
        PodNetwork network(plane.file({}));
        DeskFixture desk(plane);
        desk.addPod("web");
        const QTemporaryDir home;
        writeFile(home.filePath("kubeconfig"), plane.kubeconfigFor("operator"));
        const WindowDriver ui(home, {{}, desk.home, "resources/pods"});
        ui.clickRow("web");
        EVENTUALLY(ui.window.isSettled());
        ui.openTab("Logs");

        const double start = millisecondsNow();
        qint64 written = 0;
        QTimer writer;
        connect(&writer, &QTimer::timeout, this, [&] {
            QByteArrayList lines;
            while (double(written) < (millisecondsNow() - start) * 10)
                lines.append(R"({"level":"info","msg":"served","path":"/cart","n":)" + QByteArray::number(++written)
                             + '}');
            network.kubelet().logs.add(desk.home + "/web/app", lines);
        });
        writer.start(10ms);
        const Pulse waits(millisecondsNow);
        for (int round = 0; round < 3; ++round) {
            QEventLoop loop;
            QTimer::singleShot(10s, &loop, &QEventLoop::quit);
            loop.exec();
            const qint64 shown = ui.text("log").section("n=", -1).section(' ', 0, 0).toLongLong();
            std::println("{} lines written, the last {} not yet shown; {}", written, written - shown,
                         qPrintable(residentMemory()));
        }
        waits.print("Between two turns of the window's event loop");
    }
};

QTEST_MAIN(LogProbe)
#include "logprobe.moc"
