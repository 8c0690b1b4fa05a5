#include "ui/shell/menus/filemenu.h"

#include "core/session/workspace.h"
#include "ui/detail/objectsummary.h"
#include "ui/page/pagecatalog.h"

#include <QApplication>
#include <QFileDialog>
#include <QMainWindow>

namespace Pilothouse {

FileMenu::FileMenu(PageCatalog &catalog, Workspace &workspace, QWidget *window)
    : QMenu(tr("&File"), window)

    , m_workspace(workspace)
{
    catalog.addFileActions(*this);
    addSeparator();
    addAction(tr("Add &Kubeconfig…"), this, &FileMenu::askForKubeconfig);
    QMenu *added = addMenu(tr("&Forget Kubeconfig"));
    addSeparator();
    addAction(tr("Close &Window"), Qt::CTRL | Qt::Key_W, window, &QWidget::close);
    addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, [] {
        // closeAllWindows() would stop at the first that has a Lease to hand back.
        for (QWidget *widget : QApplication::topLevelWidgets()) {
            if (qobject_cast<QMainWindow *>(widget))
                widget->close();
        }
    });

    connect(this, &QMenu::aboutToShow, this, [this, added, &workspace] {
        added->clear();
        for (const QString &path : workspace.preferences().kubeconfigs)
            added->addAction(buttonText(path), this, [this, path] { setKubeconfig(path, false); });
        added->setEnabled(!added->isEmpty());
    });
}

void FileMenu::askForKubeconfig()
{
    auto *dialog = new QFileDialog(parentWidget(), tr("Add Kubeconfig"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setFilter(dialog->filter() | QDir::Hidden);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString &path) {
        if (const Result<Kubeconfig> loaded = Kubeconfig::load({{path}, true}); !loaded)
            emit failed(loaded.error());
        else
            setKubeconfig(path, true);
    });
    dialog->open();
}

void FileMenu::setKubeconfig(const QString &path, bool isAdded)
{
    const Result<> saved = m_workspace.changePreferences([path, isAdded](Preferences &preferences) {
        if (!isAdded)
            preferences.kubeconfigs.removeAll(path);
        else if (!preferences.kubeconfigs.contains(path))
            preferences.kubeconfigs.append(path);
    });
    if (!saved)
        emit failed(saved.error());
}

} // namespace Pilothouse
