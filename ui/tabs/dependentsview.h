#pragma once

#include "core/session/session.h"
#include "ui/widgets/documentview.h"

namespace Pilothouse {

/// All that depends on one object. It looks each time that it comes into view.
class DependentsView : public DocumentView
{
    Q_OBJECT

public:
    explicit DependentsView(Session &session);

    void present(const ObjectId &id);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void lookAgain();
    Task<> load(StopToken stop);

    Session &m_session;
    ObjectId m_id;
    std::unique_ptr<Scope> m_load;
};

} // namespace Pilothouse
