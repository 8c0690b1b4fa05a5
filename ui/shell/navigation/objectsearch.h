#pragma once

#include "core/kube/watch/cluster.h"
#include "ui/shell/navigation/palette.h"

namespace Pilothouse {

class PageStack;

/// The palette's entries for every kind, and for the objects of those kinds that the user may mean: the common ones,
/// and any that a word of the query names. It lists each kind once, for its metadata alone.
class ObjectSearch : public QObject
{
    Q_OBJECT

public:
    ObjectSearch(Cluster &cluster, PageStack &pages, QObject *parent);

    void lookFor(const QString &query);
    [[nodiscard]] QList<Palette::Entry> kindEntries() const;
    /// Without those that \a isListed already.
    [[nodiscard]] QList<Palette::Entry> objectEntries(const std::function<bool(const ObjectId &)> &isListed) const;

signals:
    void found();

private:
    Task<> list(GroupKind type, StopToken stop);

    Cluster &m_cluster;
    PageStack &m_pages;
    QMap<GroupKind, QList<ObjectId>> m_objects;
    Scope m_scope;
};

} // namespace Pilothouse
