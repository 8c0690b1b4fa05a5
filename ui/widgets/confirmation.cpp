#include "ui/widgets/confirmation.h"

#include "core/base/result.h"
#include "core/base/text.h"

#include <QPushButton>

namespace Pilothouse {

Confirmation::Confirmation(QWidget *parent, const QString &question, const QString &action)
    : QMessageBox(NoIcon, action, printable(question), Cancel, parent)
{
    setTextFormat(Qt::PlainText);
    setAttribute(Qt::WA_DeleteOnClose);
    QPushButton *confirm = addButton(action, AcceptRole);
    confirm->setObjectName(u"confirm"_s);
    connect(confirm, &QPushButton::clicked, this, &Confirmation::confirmed);
    setDefaultButton(Cancel);
}

} // namespace Pilothouse
