#pragma once

#include "controllers/kustomizations/fleet/summary.h"
#include "core/settings/preferences.h"

#include <QAbstractTableModel>

namespace Pilothouse {

/// One of the Fleet page's tables. Each cell leads to a cluster, and most to an object in it.
class FleetModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum class View { Clusters, Releases, Causes };

    struct Target
    {
        bool operator==(const Target &) const = default;

        QString context = {};
        ObjectId object = {};
    };

    using QAbstractTableModel::QAbstractTableModel;

    /// It is reset only if its rows or columns are others than they were.
    void present(View view, const QList<Flux::ClusterSummary> &clusters, const Preferences &preferences);
    [[nodiscard]] Target targetAt(const QModelIndex &index) const;

    [[nodiscard]] int rowCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Cell
    {
        QVariant value = {};
        Target target = {};
        std::optional<State> state = {};
        QString toolTip = {};
        bool standsOut = false;
        QString color = {}; ///< The name of its context's.
    };
    using Grid = QList<QList<Cell>>; ///< The first row is the heading.

    static Grid gridOfClusters(const QList<Flux::ClusterSummary> &clusters, const Preferences &preferences);
    static Grid gridOfReleases(const QList<Flux::ClusterSummary> &clusters, const Preferences &preferences);
    static Grid gridOfCauses(const QList<Flux::ClusterSummary> &clusters, const Preferences &preferences);
    static QList<Cell> headingsOf(const QList<Flux::ClusterSummary> &clusters, const Preferences &preferences);
    static QVariantList keysOf(const Grid &grid);
    static QVariant dataOf(const Cell &cell, int role);

    Grid m_grid{{{}}};
};

} // namespace Pilothouse
