#include "ui/shell/topbar/contextpicker.h"

#include "core/base/result.h"
#include "core/base/text.h"
#include "core/kube/config/contextconfig.h"
#include "ui/shell/topbar/contextcolor.h"
#include "ui/theme/label.h"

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

void ContextPicker::present(const Kubeconfig &kubeconfig, const QString &current, const Preferences &preferences)
{
    QStringList names = kubeconfig.contexts.keys();
    if (!current.isEmpty() && !names.contains(current))
        names.append(current);
    clear();
    for (const QString &name : std::as_const(names)) {
        const Result<ContextConfig> config = ContextConfig::resolve(kubeconfig, name);
        const QStringList shadows = kubeconfig.shadowsOn(name);
        QString label = oneLine(name);
        if (!config || !shadows.isEmpty())
            label += config ? tr(" · shadows another") : tr(" · broken");
        addItem(swatchOf(colorNameOf(name, preferences)), label, name);
        const QStringList notes = QStringList{config ? config->server.toString() : config.error().message} + shadows;
        setItemData(count() - 1, plainToolTip(notes.join(u'\n')), Qt::ToolTipRole);
    }
    setCurrentIndex(findData(current));
    setToolTip(currentData(Qt::ToolTipRole).toString());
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
