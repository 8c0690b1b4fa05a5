#include "ui/window/filemenu.h"

#include "ui/checkout/repository.h"
#include "ui/page/objectsummary.h"
#include "ui/window/workspace.h"

#include <QApplication>
#include <QFileDialog>
#include <QMainWindow>

namespace Pilothouse {

FileMenu::FileMenu(Repository &repository, Workspace &workspace, QWidget *window)
    : QMenu(tr("&File"), window)
    , m_repository(repository)
    , m_workspace(workspace)
{
    addAction(tr("&Open Repository…"), QKeySequence::Open, this, &FileMenu::askForRepository);
    QMenu *recent = addMenu(tr("Open &Recent"));
    QAction *again =
        addAction(tr("Render &Again"), Qt::Key_F5, this, [&repository] { repository.checkout()->refresh(); });
    QAction *close = addAction(tr("&Close Repository"), &repository, &Repository::close);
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

    const auto enableActions = [&repository, again, close] {
        again->setEnabled(repository.checkout() != nullptr);
        close->setEnabled(!repository.folder().isEmpty());
    };
    enableActions();
    connect(&repository, &Repository::changed, this, enableActions);
    connect(this, &QMenu::aboutToShow, this, [this, recent, added, &workspace] {
        added->clear();
        for (const QString &path : workspace.preferences().kubeconfigs)
            added->addAction(buttonText(path), this, [this, path] { setKubeconfig(path, false); });
        added->setEnabled(!added->isEmpty());
        recent->clear();
        for (const QString &folder : workspace.recentRepositories().keys())
            recent->addAction(buttonText(folder), this, [this, folder] { open(folder); });
        recent->setEnabled(!recent->isEmpty());
    });
}

void FileMenu::askForRepository()
{
    auto *dialog = new QFileDialog(parentWidget(), tr("Open Repository"), m_repository.folder());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOptions(QFileDialog::ShowDirsOnly | QFileDialog::ReadOnly);
    connect(dialog, &QFileDialog::fileSelected, this, &FileMenu::open);
    dialog->open();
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

void FileMenu::open(const QString &folder)
{
    m_repository.open({folder});
    emit opened();
}

} // namespace Pilothouse
