#include "ui/widgets/checklist.h"

#include "core/base/result.h"

namespace Pilothouse {

CheckList::CheckList(const QString &accessibleName, const QStringList &names, const QStringList &checked)
{
    setObjectName(u"entries"_s);
    setAccessibleName(accessibleName);
    for (const QString &name : names)
        (new QListWidgetItem(name, this))->setCheckState(checked.contains(name) ? Qt::Checked : Qt::Unchecked);
}

QStringList CheckList::checked() const
{
    QStringList names;
    for (int row = 0; row < count(); ++row) {
        if (item(row)->checkState() == Qt::Checked)
            names.append(item(row)->text());
    }
    return names;
}

void CheckList::checkAll()
{
    for (int row = 0; row < count(); ++row)
        item(row)->setCheckState(Qt::Checked);
}

} // namespace Pilothouse
