#include "ui/pages/repository/repositoryactions.h"

#include "ui/detail/objectsummary.h"
#include "ui/pages/repository/repository.h"

#include <QFileDialog>
#include <QMenu>

namespace Pilothouse {

RepositoryActions::RepositoryActions(Repository &repository, QMenu &menu)
    : QObject(&menu)
    , m_repository(repository)
    , m_window(menu.parentWidget())
{
    menu.addAction(tr("&Open Repository…"), QKeySequence::Open, this, &RepositoryActions::askForFolder);
    QMenu *recent = menu.addMenu(tr("Open &Recent"));
    QAction *again =
        menu.addAction(tr("Render &Again"), Qt::Key_F5, this, [&repository] { repository.checkout()->refetch(); });
    QAction *close = menu.addAction(tr("&Close Repository"), &repository, &Repository::close);

    const auto enableActions = [&repository, again, close] {
        again->setEnabled(repository.checkout() != nullptr);
        close->setEnabled(!repository.folder().isEmpty());
    };
    enableActions();
    connect(&repository, &Repository::changed, this, enableActions);
    connect(&menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString &folder : m_repository.recentFolders())
            recent->addAction(buttonText(folder), this, [this, folder] { open(folder); });
        recent->setEnabled(!recent->isEmpty());
    });
}

void RepositoryActions::askForFolder()
{
    auto *dialog = new QFileDialog(m_window, tr("Open Repository"), m_repository.folder());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOptions(QFileDialog::ShowDirsOnly | QFileDialog::ReadOnly);
    connect(dialog, &QFileDialog::fileSelected, this, &RepositoryActions::open);
    dialog->open();
}

void RepositoryActions::open(const QString &folder)
{
    m_repository.open({folder});
    emit opened();
}

} // namespace Pilothouse
