#pragma once

#include "core/session/session.h"
#include "ui/tabs/objecttab.h"

class QCheckBox;
class QComboBox;

namespace Pilothouse {

class DocumentView;

/// The end of one container's log.
class LogsView : public ObjectTab
{
    Q_OBJECT

public:
    explicit LogsView(Session &session);

    [[nodiscard]] bool suits(const ObjectId &id) const override;
    void objectChanged() override {}

protected:
    void clear() override;
    Task<> load(StopToken stop) override;

private:
    Session &m_session;
    QComboBox *m_container;
    QCheckBox *m_previous;
    DocumentView *m_text;
};

} // namespace Pilothouse
