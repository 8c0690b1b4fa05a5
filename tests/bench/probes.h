#pragma once

#include "tests/support/testing.h"
#include "ui/shell/mainwindow.h"

/// Each works a window that has just been opened, and prints what it has measured.
void probeStart(MainWindow &window);
void probeChurn(MainWindow &window);
void probeGraph(MainWindow &window);
/// It adds to the file that $EDITED names.
void probeSave(MainWindow &window);

/// Since the time in $STARTED, which the script takes just before it starts this program.
qint64 millisecondsSinceStart();

/// Unlike Qt Test's waits, it never sleeps between events, which would look like a stall.
void runUntil(const std::function<bool()> &condition);

/// Calls a function after each painting of a widget has reached the screen.
class PaintWatch : public QObject
{
public:
    PaintWatch(QWidget *widget, std::function<void()> onPainted)
        : m_onPainted(std::move(onPainted))
    {
        widget->installEventFilter(this);
    }

    bool eventFilter(QObject * /*watched*/, QEvent *event) override
    {
        if (event->type() == QEvent::Paint)
            QMetaObject::invokeMethod(this, m_onPainted, Qt::QueuedConnection);
        return false;
    }

private:
    std::function<void()> m_onPainted;
};
