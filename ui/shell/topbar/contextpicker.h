#pragma once

#include "core/kube/config/kubeconfig.h"
#include "core/settings/preferences.h"

#include <QComboBox>

namespace Pilothouse {

/// Choosing a context contacts its cluster and ends all work on the last one. So unlike a plain combo box, this one
/// changes only through its open list, and never by a stray key or a turn of the wheel.
class ContextPicker : public QComboBox
{
    Q_OBJECT

public:
    ContextPicker();

    /// \a current is listed even if the kubeconfig has lost it.
    void present(const Kubeconfig &kubeconfig, const QString &current, const Preferences &preferences);

signals:
    void picked(const QString &name);

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
};

} // namespace Pilothouse
