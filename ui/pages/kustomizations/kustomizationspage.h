#pragma once

#include "ui/page/controllerpage.h"

namespace Pilothouse {

namespace Flux {
struct LocalApplier;
}
class ApplyPanel;
class GraphPane;
class Repository;

/// The usual table and panel, with the dependency graph in front, and the way to apply from here.
class KustomizationsPage : public ControllerPage
{
    Q_OBJECT

public:
    KustomizationsPage(const EmbeddedController &embedded, const Flux::LocalApplier &applier, Repository &repository);

    [[nodiscard]] bool isSettled() const override;

protected:
    [[nodiscard]] QList<Node> nodes() const override;

private:
    void offerToApply(ApplyPanel *apply);

    GraphPane *m_graph;
};

} // namespace Pilothouse
