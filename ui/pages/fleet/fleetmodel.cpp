#include "ui/pages/fleet/fleetmodel.h"

#include "controllers/kustomizations/fleet/acrossclusters.h"
#include "ui/shell/topbar/contextcolor.h"
#include "ui/table/livetable.h"
#include "ui/theme/label.h"
#include "ui/theme/stateglyph.h"
#include "ui/theme/theme.h"

namespace Pilothouse {

using Flux::ClusterSummary;

void FleetModel::present(View view, const QList<ClusterSummary> &clusters, const Preferences &preferences)
{
    constexpr std::array makers{gridOfClusters, gridOfReleases, gridOfCauses};
    const Grid grid = makers.at(std::to_underlying(view))(clusters, preferences);
    if (keysOf(grid) != keysOf(m_grid)) {
        beginResetModel();
        m_grid = grid;
        endResetModel();
    } else if (rowCount() > 0) {
        m_grid = grid;
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    }
}

FleetModel::Target FleetModel::targetAt(const QModelIndex &index) const
{
    return index.isValid() ? m_grid.at(index.row() + 1).at(index.column()).target : Target();
}

int FleetModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_grid.size()) - 1;
}

int FleetModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_grid.first().size());
}

QVariant FleetModel::data(const QModelIndex &index, int role) const
{
    return dataOf(m_grid.at(index.row() + 1).at(index.column()), role);
}

QVariant FleetModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal ? dataOf(m_grid.first().value(section), role) : QVariant();
}

FleetModel::Grid FleetModel::gridOfClusters(const QList<ClusterSummary> &clusters, const Preferences &preferences)
{
    Grid grid{{{tr("Context")},
               {tr("Reach")},
               {tr("Flux")},
               {tr("Revision")},
               {tr("Objects")},
               {tr("Incidents")},
               {tr("Why")}}};
    for (const ClusterSummary &cluster : clusters) {
        const auto count = [&cluster](qsizetype number) { return cluster.flux ? QVariant(number) : QVariant(); };
        QList<Cell> row{{.value = cluster.context, .color = colorNameOf(cluster.context, preferences)},
                        {.value = cluster.reach, .state = cluster.flux ? std::nullopt : std::optional(cluster.state)},
                        {.value = cluster.fluxText(), .standsOut = cluster.flux == Presence::Absent},
                        {Flux::shortRevision(cluster.revision)},
                        {count(cluster.objectCount)},
                        {.value = count(cluster.incidents.size()),
                         .state = cluster.flux ? std::optional(cluster.state) : std::nullopt},
                        {.value = cluster.message, .toolTip = cluster.message}};
        for (Cell &cell : row)
            cell.target = {cluster.context, cluster.incidents.value(0).cause.id};
        grid.append(row);
    }
    return grid;
}

FleetModel::Grid FleetModel::gridOfReleases(const QList<ClusterSummary> &clusters, const Preferences &preferences)
{
    Grid grid{QList<Cell>{{tr("Release")}, {tr("Versions")}} + headingsOf(clusters, preferences)};
    for (const Flux::ReleaseSpread &release : Flux::ReleaseSpread::allIn(clusters)) {
        const Target first{release.byContext.firstKey(), release.id};
        QList<Cell> row{{release.id.path(), first},
                        {.value = release.versions.size(), .target = first, .standsOut = release.hasSkew()}};
        for (const ClusterSummary &cluster : clusters) {
            const auto own = release.byContext.constFind(cluster.context);
            if (own == release.byContext.cend()) {
                row.append({cluster.flux ? u"–"_s : u"?"_s, {cluster.context}});
                continue;
            }
            const QString version = Flux::withoutBuildMetadata(own->version);
            row.append({version.isEmpty() ? stateName(own->state) : version,
                        {cluster.context, release.id},
                        own->state,
                        own->message,
                        !version.isEmpty() && version != release.versions.value(0)});
        }
        grid.append(row);
    }
    return grid;
}

FleetModel::Grid FleetModel::gridOfCauses(const QList<ClusterSummary> &clusters, const Preferences &preferences)
{
    Grid grid{QList<Cell>{{tr("First cause")}, {tr("Clusters")}} + headingsOf(clusters, preferences)};
    for (const auto &[cause, contexts] : Flux::CauseSpread::allIn(clusters)) {
        const Target first{contexts.first(), cause.id};
        QList<Cell> row{
            {.value = QString(cause.id.type.kind + u' ' + cause.id.path()), .target = first, .toolTip = cause.message},
            {.value = contexts.size(), .target = first, .standsOut = contexts.size() > 1}};
        for (const ClusterSummary &cluster : clusters) {
            if (contexts.contains(cluster.context))
                row.append({cause.stateText(), {cluster.context, cause.id}, State::Failed});
            else
                row.append({cluster.flux ? u"–"_s : u"?"_s, {cluster.context}});
        }
        grid.append(row);
    }
    return grid;
}

QList<FleetModel::Cell> FleetModel::headingsOf(const QList<ClusterSummary> &clusters, const Preferences &preferences)
{
    QList<Cell> headings;
    for (const ClusterSummary &cluster : clusters)
        headings.append({.value = cluster.context, .color = colorNameOf(cluster.context, preferences)});
    return headings;
}

QVariantList FleetModel::keysOf(const Grid &grid)
{
    QVariantList keys;
    for (const Cell &heading : grid.first())
        keys.append(heading.value);
    for (const QList<Cell> &row : grid)
        keys.append(row.first().value);
    return keys;
}

QVariant FleetModel::dataOf(const Cell &cell, int role)
{
    switch (role) {
    case Qt::DisplayRole:
    case sortRole:
        return cell.value;
    case Qt::DecorationRole:
        if (!cell.color.isEmpty())
            return swatchOf(cell.color);
        return cell.state ? stateIcon(*cell.state) : QVariant();
    case Qt::ToolTipRole:
        return cell.toolTip.isEmpty() ? QVariant() : plainToolTip(cell.toolTip);
    case Qt::ForegroundRole:
        return cell.standsOut ? Theme::current().warning : QVariant();
    case Qt::FontRole:
        return cell.standsOut ? interfaceFont(13, QFont::DemiBold) : QVariant();
    default:
        return {};
    }
}

} // namespace Pilothouse
