#pragma once

#include "core/runtime/running/controller.h"
#include "ui/table/rowfilter.h"

#include <QAbstractTableModel>

#include <unordered_map>
#include <variant>

namespace Pilothouse {

/// Decisions as a table: state, name, namespace, the chosen facts, and why. It is never reset, so views keep their
/// selection and scroll position. It sorts and filters itself: QSortFilterProxyModel would go through all rows for each
/// one that comes, goes or moves.
class RowModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum Column { StateColumn, NameColumn, NamespaceColumn, FirstFactColumn };

    /// The part of a decision that a table shows, which is a third of its size.
    struct Row : Node
    {
        Row() = default;
        Row(const Decision &decision);

        QList<Fact> facts;
    };

    RowModel(QStringList factColumns, const Clock &clock, QObject *parent = nullptr);

    /// Removes \a gone, and adds or replaces \a present.
    void update(const QList<Row> &present, const QList<ObjectId> &gone);
    void setFilter(const RowFilter &filter);
    /// For a view with no column for the state. Only rows that are failing then have one.
    void moveGlyphsToNames() { m_hasGlyphsAtNames = true; }
    void sort(int column, Qt::SortOrder order) override;

    [[nodiscard]] const Row &at(int row) const { return m_shown.at(row)->row; }
    /// Not valid for a row that the filter hides.
    [[nodiscard]] QModelIndex indexOf(const ObjectId &id) const;
    /// Hidden or not.
    [[nodiscard]] QList<ObjectId> ids() const;
    /// Whether \a row would be shown below the one that is at \a position, or not at all.
    [[nodiscard]] bool wouldStandBelow(const Row &row, int position) const;

    [[nodiscard]] int rowCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    enum class Fate : quint8 { Stays, Moves, Leaves };
    /// Times and numbers do not compare as text, and a blank comes last.
    using SortKey = std::variant<qint64, QString, std::monostate>;

    struct Entry
    {
        Row row;
        SortKey sortKey;
        int position = -1; ///< Among those shown.
        Fate fate = Fate::Stays; ///< In the next rearrangement.
        bool isGone = false;
    };

    struct IdHash
    {
        size_t operator()(const ObjectId &id) const { return qHash(id); }
    };

    void place(const QList<Entry *> &entries);
    void append(const QList<Entry *> &entries);
    void rearrange();
    void removeLast(int count);
    [[nodiscard]] bool isWanted(const Entry &entry) const;
    [[nodiscard]] bool precedes(const Entry *first, const Entry *second) const;
    [[nodiscard]] SortKey sortKeyOf(const Row &row) const;
    [[nodiscard]] Fact cell(const Row &row, int column) const;

    QStringList m_headings;
    const Clock &m_clock;
    RowFilter m_filter;
    bool m_hasGlyphsAtNames = false;
    int m_sortColumn = StateColumn;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
    /// Not a QHash, whose values move.
    std::unordered_map<ObjectId, Entry, IdHash> m_entries;
    QList<Entry *> m_shown;
};

} // namespace Pilothouse
