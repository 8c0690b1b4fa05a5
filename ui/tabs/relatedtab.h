#pragma once

#include "core/session/session.h"
#include "ui/tabs/objecttab.h"
#include "ui/widgets/documentview.h"

namespace Pilothouse {

/// What manages and owns an object, its pods, what it uses, and all that depends on it. Each is a link.
class RelatedTab : public ObjectTab
{
    Q_OBJECT

public:
    explicit RelatedTab(Session &session);

    [[nodiscard]] bool suits(const ObjectId & /*id*/) const override { return true; }
    [[nodiscard]] bool needsObject() const override { return false; }
    void objectChanged() override {}

protected:
    void clear() override;
    Task<> load(StopToken stop) override;

private:
    Session &m_session;
    DocumentView *m_text;
};

} // namespace Pilothouse
