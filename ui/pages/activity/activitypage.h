#pragma once

#include "core/runtime/writing/journal.h"
#include "ui/page/page.h"

class QStackedWidget;

namespace Pilothouse {

class ActivityModel;
class Banner;
class NoticeScreen;
class Session;

/// Every write that Pilothouse has made from this machine, to any context.
class ActivityPage : public Page
{
    Q_OBJECT

public:
    static inline const QString name = u"activity"_s;

    ActivityPage(Journal &journal, Session &session);

    /// Reads the journal again, which brings in the writes of other windows and of the command line.
    void activate() override;
    [[nodiscard]] bool isSettled() const override { return m_hasLoaded; }
    void setNamespace(const QString & /*name*/) override {}

private:
    Task<> load(StopToken stop);
    void offerUndo(const JournalEntry &entry);
    void undo();

    Journal &m_journal;
    Session &m_session;
    std::optional<Reversal> m_reversal; ///< Of the selected write.
    QWidget *m_undo = nullptr;
    ActivityModel *m_model;
    Banner *m_problems;
    QStackedWidget *m_content;
    NoticeScreen *m_notice;
    bool m_hasLoaded = false;
    Scope m_scope;
};

} // namespace Pilothouse
