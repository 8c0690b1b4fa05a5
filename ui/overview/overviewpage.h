#pragma once

#include "core/runtime/session.h"
#include "ui/page/page.h"
#include "ui/page/rowfilter.h"

class QStackedWidget;
class QTimer;

namespace Pilothouse {

class Banner;
class NoticeScreen;
class RowTable;

/// The first causes of all controllers in one list, those that hold up most at the top. It starts every controller.
class OverviewPage : public Page
{
    Q_OBJECT

public:
    explicit OverviewPage(Session &session);

    void activate() override;
    [[nodiscard]] bool isSettled() const override;
    void setNamespace(const QString &name) override;

signals:
    void openRequested(const QString &controller, const Pilothouse::ObjectId &id);

private:
    void refresh();
    [[nodiscard]] QList<Decision> firstCausesOf(const Reconciler &reconciler) const;
    void showGaps(bool hasCauses);
    void open(const QModelIndex &index);

    Session &m_session;
    QString m_namespace;
    Banner *m_gaps;
    QStackedWidget *m_content;
    NoticeScreen *m_notice;
    RowTable *m_table;
    QTimer *m_throttle;
};

} // namespace Pilothouse
