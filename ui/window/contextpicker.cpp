#include "ui/window/contextpicker.h"

#include "core/base/result.h"
#include "core/base/text.h"

#include <QKeyEvent>

namespace Pilothouse {

ContextPicker::ContextPicker()
{
    setObjectName(u"context"_s);
    setAccessibleName(tr("Context"));
    setPlaceholderText(tr("Choose a context"));
    setSizeAdjustPolicy(AdjustToContents);
    setMinimumWidth(150);
    setMaximumWidth(420);
    setMaxVisibleItems(20);
    connect(this, &QComboBox::activated, this, [this] { emit picked(currentData().toString()); });
}

void ContextPicker::present(const QStringList &names, const QString &current)
{
    clear();
    for (const QString &name : names)
        addItem(oneLine(name), name);
    setCurrentIndex(findData(current));
}

void ContextPicker::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down || event->key() == Qt::Key_Space)
        showPopup();
    else
        event->ignore();
}

void ContextPicker::wheelEvent(QWheelEvent *event)
{
    event->ignore();
}

} // namespace Pilothouse
