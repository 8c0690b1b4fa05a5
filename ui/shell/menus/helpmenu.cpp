#include "ui/shell/menus/helpmenu.h"

#include "ui/widgets/shortcutsheet.h"

#include <QDesktopServices>
#include <QUrl>

namespace Pilothouse {

HelpMenu::HelpMenu(const QString &logFile, QMainWindow *window)
    : QMenu(tr("&Help"), window)
{
    addAction(tr("&Keyboard Shortcuts"), Qt::Key_F1, this, [window] { (new ShortcutSheet(window))->open(); });
    addAction(tr("Open &Log"), this, [this, logFile] {
        if (!QDesktopServices::openUrl(QUrl::fromLocalFile(logFile)))
            emit failed({Error::Kind::Failed, tr("No program here opens the log. It is %1.").arg(logFile)});
    });
}

} // namespace Pilothouse
