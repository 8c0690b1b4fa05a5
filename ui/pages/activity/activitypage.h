#pragma once

#include "core/base/async.h"
#include "ui/page/page.h"

class QStackedWidget;

namespace Pilothouse {

class ActivityModel;
class Banner;
class Journal;
class NoticeScreen;

/// Every write that Pilothouse has made from this machine, to any context.
class ActivityPage : public Page
{
    Q_OBJECT

public:
    static inline const QString name = u"activity"_s;

    explicit ActivityPage(Journal &journal);

    /// Reads the journal again, which brings in the writes of other windows and of the command line.
    void activate() override;
    [[nodiscard]] bool isSettled() const override { return m_hasLoaded; }
    void setNamespace(const QString & /*name*/) override {}

private:
    Task<> load(StopToken stop);

    Journal &m_journal;
    ActivityModel *m_model;
    Banner *m_problems;
    QStackedWidget *m_content;
    NoticeScreen *m_notice;
    bool m_hasLoaded = false;
    Scope m_scope;
};

} // namespace Pilothouse
