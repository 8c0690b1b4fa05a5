#pragma once

#include "ui/page/controllerpage.h"

namespace Pilothouse {

namespace Dockercfg {
class DockercfgController;
}

class ChainView;
class Label;

/// The accounts, under a strip with the registries; and the pods that are failing to pull.
class PullSecretsPage : public ControllerPage
{
    Q_OBJECT

public:
    PullSecretsPage(const EmbeddedController &embedded, const Dockercfg::DockercfgController &controller);

protected:
    [[nodiscard]] bool mayOpenOn(const Decision &row) const override { return row.listed; }

private:
    void updatePods(const QList<ObjectId> &ids);
    void showRegistries();
    void showChain();
    [[nodiscard]] QList<ObjectId> staleInView() const;
    void offerToRewrite();

    const Dockercfg::DockercfgController &m_controller;
    ObjectId m_selected;
    QString m_namespace;
    QSet<ObjectId> m_stale;
    Label *m_registries;
    Banner *m_offer;
    ChainView *m_chain;
    RowTable *m_pods;
    QWidgetList m_viewButtons;
};

} // namespace Pilothouse
