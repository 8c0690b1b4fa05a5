#pragma once

#include "ui/page/controllerpage.h"

namespace Pilothouse {

class GraphPane;

/// The usual table and panel, with the dependency graph in front.
class KustomizationsPage : public ControllerPage
{
    Q_OBJECT

public:
    KustomizationsPage(Session &session, Reconciler &reconciler);

    [[nodiscard]] bool isSettled() const override;

private:
    GraphPane *m_graph;
};

} // namespace Pilothouse
