#include "tests/bench/figures.h"
#include "tests/bench/probes.h"
#include "ui/table/rowtable.h"

#include "tests/bench/pulse.h"
#include <QHeaderView>
#include <QLineEdit>
#include <QScrollBar>
#include <QTimer>

namespace {

RowTable &tableIn(const MainWindow &window)
{
    if (!window.findChild<RowTable *>())
        runUntil([&window] { return window.findChild<RowTable *>() != nullptr; });
    return *window.findChild<RowTable *>();
}

/// Scrolls in every frame, sorts by another column every second, and types or rubs out a letter four times a second.
class RestlessUser : public QObject
{
public:
    RestlessUser(RowTable &table, QLineEdit &filter)
    {
        every(16ms, [&table](int /*turn*/) {
            QScrollBar *bar = table.verticalScrollBar();
            bar->setValue((bar->value() + 3) % (bar->maximum() + 1));
        });
        every(200ms, [&table, &filter](int turn) {
            if (turn % 5 == 4)
                sort(table, turn / 5);
            else
                type(filter, turn - (turn / 5));
        });
    }

private:
    static void sort(const RowTable &table, int turn)
    {
        const QHeaderView *header = table.header();
        const int column = turn % header->count();
        if (header->isSectionHidden(column))
            return;
        table.horizontalScrollBar()->setValue(header->sectionPosition(column));
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionViewportPosition(column) + 20, 9});
    }

    static void type(QLineEdit &filter, int turn)
    {
        const QByteArray word = "team-1";
        if (const qsizetype step = turn % (2 * word.size()); step < word.size())
            QTest::keyClick(&filter, word.at(step));
        else
            QTest::keyClick(&filter, Qt::Key_Backspace);
    }

    void every(Duration interval, const std::function<void(int turn)> &act)
    {
        auto *timer = new QTimer(this);
        connect(timer, &QTimer::timeout, this, [act, turn = 0]() mutable { act(turn++); });
        timer->start(interval);
    }
};

double millisecondsComputed()
{
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double(time.tv_sec) * 1e3) + (double(time.tv_nsec) / 1e6);
}

} // namespace

void probeStart(MainWindow &window)
{
    const RowTable &table = tableIn(window);
    std::optional<qint64> firstRows;
    const PaintWatch paints(table.viewport(), [&] {
        if (!firstRows && table.model()->rowCount() > 0)
            firstRows = millisecondsSinceStart();
    });
    runUntil([&] { return firstRows && window.isSettled(); });
    window.repaint();
    std::println("{:.2f} {:.2f}", double(firstRows.value_or(0)) / 1000, double(millisecondsSinceStart()) / 1000);
}

void probeChurn(MainWindow &window)
{
    RowTable &table = tableIn(window);
    runUntil([&window] { return window.isSettled(); });

    const Reconciler &reconciler = *window.session()->reconciler("pods");
    QStringList unpainted;
    QList<double> latencies;
    const QObject listener;
    QObject::connect(&reconciler, &Reconciler::rowsChanged, &listener, [&](const QList<ObjectId> &ids) {
        for (const ObjectId &id : ids)
            unpainted.append(reconciler.rows().value(id).fact("Address").value.toString());
    });
    const PaintWatch paints(table.viewport(), [&] {
        for (const QString &address : std::exchange(unpainted, {})) {
            if (const std::optional<double> age = Stamp::ageOf(address))
                latencies.append(*age);
        }
    });

    const Pulse waits(millisecondsNow);
    const Pulse work(millisecondsComputed);
    const RestlessUser user(table, *window.findChild<QLineEdit *>("filter"));
    const QDeadlineTimer end(30s);
    runUntil([&end] { return end.hasExpired(); });
    printSpread("Change to the table's next painting", latencies);
    waits.print("Between two turns of the window's event loop");
    work.print("The same, while its thread had a core");
}
