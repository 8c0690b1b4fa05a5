#include "ui/pages/fleet/contextchoice.h"

#include "core/base/result.h"
#include "ui/theme/label.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QListWidget>
#include <QPushButton>

namespace Pilothouse {

ContextChoice::ContextChoice(QWidget *parent, const QStringList &contexts, const QStringList &chosen)
    : QDialog(parent)
    , m_list(new QListWidget)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Fleet"));
    m_list->setObjectName(u"entries"_s);
    m_list->setAccessibleName(tr("Contexts"));
    for (const QString &name : contexts)
        (new QListWidgetItem(name, m_list))->setCheckState(chosen.contains(name) ? Qt::Checked : Qt::Unchecked);

    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(tr("Connect"), QDialogButtonBox::AcceptRole)->setObjectName(u"confirm"_s);
    QPushButton *all = buttons->addButton(tr("Select all"), QDialogButtonBox::ResetRole);
    all->setObjectName(u"selectAll"_s);
    connect(all, &QPushButton::clicked, this, [this] {
        for (int row = 0; row < m_list->count(); ++row)
            m_list->item(row)->setCheckState(Qt::Checked);
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto *layout = new QVBoxLayout(this);
    layout->addWidget(new Label(tr("Pilothouse signs in to each that you choose.")));
    layout->addWidget(m_list);
    layout->addWidget(buttons);
}

QStringList ContextChoice::chosen() const
{
    QStringList names;
    for (const QListWidgetItem *item : m_list->findItems({}, Qt::MatchContains)) {
        if (item->checkState() == Qt::Checked)
            names.append(item->text());
    }
    return names;
}

} // namespace Pilothouse
