#include "ui/window/filemenu.h"

#include "ui/checkout/repository.h"
#include "ui/page/objectsummary.h"
#include "ui/window/workspace.h"

#include <QFileDialog>

namespace Pilothouse {

FileMenu::FileMenu(Repository &repository, const Workspace &workspace, QWidget *window)
    : QMenu(tr("&File"), window)
    , m_repository(repository)
{
    addAction(tr("&Open Repository…"), QKeySequence::Open, this, &FileMenu::askForRepository);
    QMenu *recent = addMenu(tr("Open &Recent"));
    QAction *again =
        addAction(tr("Render &Again"), Qt::Key_F5, this, [&repository] { repository.checkout()->refresh(); });
    QAction *close = addAction(tr("&Close Repository"), &repository, &Repository::close);
    addSeparator();
    addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, window, &QWidget::close);

    const auto enableActions = [&repository, again, close] {
        again->setEnabled(repository.checkout() != nullptr);
        close->setEnabled(!repository.folder().isEmpty());
    };
    enableActions();
    connect(&repository, &Repository::changed, this, enableActions);
    connect(this, &QMenu::aboutToShow, this, [this, recent, &workspace] {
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

void FileMenu::open(const QString &folder)
{
    m_repository.open({folder});
    emit opened();
}

} // namespace Pilothouse
