#include "ui/pages/fleet/contextchoice.h"

#include "core/base/result.h"
#include "ui/theme/label.h"
#include "ui/widgets/checklist.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QPushButton>

namespace Pilothouse {

ContextChoice::ContextChoice(QWidget *parent, const QStringList &contexts, const QStringList &chosen)
    : QDialog(parent)
    , m_list(new CheckList(tr("Contexts"), contexts, chosen))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Fleet"));

    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(tr("Connect"), QDialogButtonBox::AcceptRole)->setObjectName(u"confirm"_s);
    QPushButton *all = buttons->addButton(tr("Select all"), QDialogButtonBox::ResetRole);
    all->setObjectName(u"selectAll"_s);
    connect(all, &QPushButton::clicked, m_list, &CheckList::checkAll);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto *layout = new QVBoxLayout(this);
    layout->addWidget(new Label(tr("Pilothouse signs in to each that you choose.")));
    layout->addWidget(m_list);
    layout->addWidget(buttons);
}

QStringList ContextChoice::chosen() const
{
    return m_list->checked();
}

} // namespace Pilothouse
