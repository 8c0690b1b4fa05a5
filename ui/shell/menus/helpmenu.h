#pragma once

#include "core/base/result.h"

#include <QMainWindow>
#include <QMenu>

namespace Pilothouse {

class HelpMenu : public QMenu
{
    Q_OBJECT

public:
    HelpMenu(const QString &logFile, QMainWindow *window);

signals:
    void failed(const Pilothouse::Error &error);
};

} // namespace Pilothouse
