// Usage: window-probe (start | churn | graph | save) ARGUMENT...
// Opens the window as pilothouse does with those arguments, and times it from the inside.

#include "app/application.h"
#include "app/commandline.h"
#include "tests/bench/probes.h"

#include <QApplication>
#include <QTimer>

#include <span>

qint64 millisecondsSinceStart()
{
    return QDateTime::currentMSecsSinceEpoch() - (qgetenv("STARTED").toLongLong() / 1000);
}

void runUntil(const std::function<bool()> &condition)
{
    QEventLoop loop;
    QTimer look;
    QObject::connect(&look, &QTimer::timeout, &loop, [&] {
        if (condition())
            loop.quit();
    });
    look.start(2ms);
    QTimer::singleShot(5min, &loop, [] { qFatal("The window never got there."); });
    loop.exec();
}

int main(int argc, char **argv)
try {
    const QMap<QString, void (*)(MainWindow &)> probes{
        {"start", probeStart}, {"churn", probeChurn}, {"graph", probeGraph}, {"save", probeSave}};
    QStringList words(argv, argv + argc);
    const QString name = argc > 1 ? words.takeAt(1) : QString();
    if (!probes.contains(name))
        qFatal("Name a probe.");
    QCoreApplication::setApplicationName("pilothouse");
    const CommandLine line = CommandLine::parse(words).value();
    const auto application = makeApplication(line.job.display);
    Scope scope;
    const auto windows = line.job.run(line.invocation, scope.token());
    for (QWidget *widget : QApplication::topLevelWidgets()) {
        if (auto *window = qobject_cast<MainWindow *>(widget)) {
            probes.value(name)(*window);
            break;
        }
    }
    scope.stop();
    runUntil([&windows] { return windows.isReady(); });
} catch (const std::exception &fault) {
    qFatal("%s", fault.what());
}
