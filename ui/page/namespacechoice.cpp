#include "ui/page/namespacechoice.h"

#include "core/base/result.h"
#include "ui/theme/label.h"
#include "ui/widgets/checklist.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QPushButton>

namespace Pilothouse {

NamespaceChoice::NamespaceChoice(QWidget *parent, const QStringList &namespaces, const QString &suggested)
    : QDialog(parent)
    , m_list(new CheckList(tr("Namespaces"), namespaces, {suggested}))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Automatic mode"));

    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton *confirm = buttons->addButton(tr("Show what it will write…"), QDialogButtonBox::AcceptRole);
    confirm->setObjectName(u"confirm"_s);
    const auto refresh = [this, confirm] { confirm->setEnabled(!chosen().isEmpty()); };
    refresh();
    connect(m_list, &QListWidget::itemChanged, this, refresh);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto *layout = new QVBoxLayout(this);
    layout->addWidget(new Label(tr("It writes only in the namespaces that you choose.")));
    layout->addWidget(m_list);
    layout->addWidget(buttons);
}

QStringList NamespaceChoice::chosen() const
{
    return m_list->checked();
}

} // namespace Pilothouse
