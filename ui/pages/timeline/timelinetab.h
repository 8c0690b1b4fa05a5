#pragma once

#include "controllers/kustomizations/regression/turn.h"
#include "ui/tabs/objecttab.h"
#include "ui/widgets/documentview.h"

namespace Pilothouse {

class Repository;
class Session;

/// What has changed around one object and its first cause, and the commits from the last good revision to the first
/// bad.
class TimelineTab : public ObjectTab
{
    Q_OBJECT

public:
    TimelineTab(Session &session, Repository &repository);

    [[nodiscard]] bool suits(const ObjectId & /*id*/) const override { return true; }
    [[nodiscard]] bool needsObject() const override { return false; }
    void objectChanged() override {}

protected:
    void clear() override;
    Task<> load(StopToken stop) override;

private:
    Task<> compare(Flux::Turn turn, StopToken stop);
    void present();

    Session &m_session;
    Repository &m_repository;
    DocumentView *m_text;
    std::optional<Flux::Turn> m_turn;
    QList<Paragraph> m_comparison;
    QList<Paragraph> m_moments;
    std::unique_ptr<Scope> m_comparing;
};

} // namespace Pilothouse
