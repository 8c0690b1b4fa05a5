#pragma once

#include "core/session/session.h"
#include "ui/detail/inspector.h"
#include "ui/page/page.h"

class QStackedWidget;

namespace Pilothouse {

class Banner;
class GraphPane;
class NoticeScreen;
class RowTable;

/// Incidents across all controllers, the most harmful at the top, each with its graph and its fix.
class OverviewPage : public Page
{
    Q_OBJECT

public:
    static inline const QString name = u"overview"_s;

    OverviewPage(Session &session, const Inspector::Furnisher &furnish);

    void activate() override;
    [[nodiscard]] bool isSettled() const override;
    void setNamespace(const QString &name) override;
    /// Any object of the cluster, in trouble or not.
    void select(const ObjectId &id) override;
    [[nodiscard]] ObjectId shown() const override;

private:
    void makeLayout();
    void refresh();
    void noteArrivals();
    [[nodiscard]] QDateTime sinceOf(const Incidents::Incident &incident) const;
    void showGaps(bool hasCauses);
    void showGraph();
    void askWhereToExport();
    Task<> exportTo(QString path, Incidents::Incident incident, StopToken stop);

    Session &m_session;
    QString m_namespace;
    ObjectId m_centre; ///< Of the graph in view.
    QList<Incidents::Incident> m_incidents;
    std::optional<QHash<ObjectId, QDateTime>> m_arrivals; ///< When each first cause was first seen.
    Banner *m_gaps;
    Banner *m_exported;
    QStackedWidget *m_content;
    NoticeScreen *m_notice;
    RowTable *m_table;
    GraphPane *m_graph;
    Inspector *m_inspector;
    QWidget *m_open;
    QWidget *m_export;
    Scope m_scope;
};

} // namespace Pilothouse
