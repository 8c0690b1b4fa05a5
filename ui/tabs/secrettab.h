#pragma once

#include "core/session/session.h"
#include "ui/tabs/objecttab.h"
#include "ui/widgets/documentview.h"

namespace Pilothouse {

/// A Secret's keys. It reveals or copies one value when asked, and keeps none.
class SecretTab : public ObjectTab
{
    Q_OBJECT

public:
    struct Wish
    {
        enum class Kind { Reveal, Hide, Copy };

        bool operator==(const Wish &) const = default;

        Kind kind = Kind::Hide;
        QString key = {};
    };

    static constexpr Duration longestRevealed = 30s;

    explicit SecretTab(Session &session);

    [[nodiscard]] bool suits(const ObjectId &id) const override;
    void objectChanged() override {}

protected:
    void clear() override;
    Task<> load(StopToken stop) override;
    void hideEvent(QHideEvent *event) override;

private:
    Session &m_session;
    DocumentView *m_text;
    Wish m_wish;
};

} // namespace Pilothouse
