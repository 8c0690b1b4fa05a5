#pragma once

#include "tests/bench/figures.h"

#include <QTimer>

/// Asks the event loop for a turn every millisecond, and notes how long each took to come.
class Pulse : public QTimer
{
public:
    explicit Pulse(double (*clock)())
    {
        connect(this, &QTimer::timeout, this, [this, clock, last = clock()]() mutable {
            const double before = std::exchange(last, clock());
            m_gaps.append(last - before);
        });
        start(1);
    }

    void print(const char *what) const
    {
        printSpread(what, m_gaps);
        std::println("  {} over 50 ms", std::ranges::count_if(m_gaps, [](double gap) { return gap > 50; }));
    }

private:
    QList<double> m_gaps;
};
