#pragma once

#include "core/kube/kinds/tablerow.h"
#include "core/kube/kinds/usage.h"
#include "core/session/session.h"
#include "ui/table/rowmodel.h"

#include <QStackedWidget>

namespace Pilothouse {

class NoticeScreen;
class RowTable;

/// The objects of one query, live, in the server's own columns; or the reason why there are none.
class ResourceTable : public QStackedWidget
{
    Q_OBJECT

public:
    struct Listing
    {
        ApiResource resource;
        QString namespaceName;
        QString labelSelector;
        bool isWide = false;
    };

    ResourceTable(Session &session, Listing listing);

    [[nodiscard]] bool isSettled() const;
    [[nodiscard]] FeedStatus status() const { return m_store.status(); }
    void setFilterText(const QString &text);
    void select(const ObjectId &id);

signals:
    void picked(const Pilothouse::ObjectId &id);
    void statusChanged();

private:
    Task<> load(StopToken stop);
    void makeTable(const QList<TableColumn> &columns, bool hasUsage);
    void updateRows(const QList<ObjectId> &ids);
    void glimpse(const QList<ObjectId> &ids);
    void markFailures();
    void showStatus();
    [[nodiscard]] RowModel::Row rowOf(const TableRow &object);
    /// The object whose secrets that row may quote, if there is one.
    [[nodiscard]] std::optional<ObjectId> quotedBy(const TableRow &object) const;
    Task<> learnSecrecy(ObjectId quoted, StopToken stop);
    Task<> followUsage(GroupKind type, StopToken stop);

    Session &m_session;
    Listing m_listing;
    Store<TableRow> m_store;
    QList<TableColumn> m_columns;
    NoticeScreen *m_notice;
    RowTable *m_table = nullptr;
    QString m_filterText;
    ObjectId m_selected;
    QSet<ObjectId> m_glimpsed;
    QHash<ObjectId, State> m_failing;
    QHash<ObjectId, std::shared_ptr<const Usage>> m_usage;
    QHash<ObjectId, std::optional<Secrecy>> m_secrecies; ///< With no value while it is being read.
    QMultiHash<ObjectId, ObjectId> m_awaitingSecrecy;
    Scope m_scope;
};

} // namespace Pilothouse
