#pragma once

#include "core/kube/kinds/namespace.h"
#include "core/kube/watch/cluster.h"

#include <QComboBox>

namespace Pilothouse {

/// Lists the cluster's namespaces once it is opened. One can also be typed, for users who may not list them.
class NamespacePicker : public QComboBox
{
    Q_OBJECT

public:
    NamespacePicker(Cluster &cluster, const QString &initial);

    /// Empty for all namespaces.
    [[nodiscard]] const QString &chosen() const { return m_chosen; }
    void chooseAll();
    void showPopup() override;

signals:
    void chosenChanged();

protected:
    void focusInEvent(QFocusEvent *event) override;

private:
    void startListing();
    void fill();
    void commit();

    Cluster &m_cluster;
    QString m_chosen;
    Store<Namespace> m_namespaces;
};

} // namespace Pilothouse
