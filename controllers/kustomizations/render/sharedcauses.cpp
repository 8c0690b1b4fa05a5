#include "controllers/kustomizations/render/sharedcauses.h"

namespace Pilothouse::Flux {
namespace {

/// Fewer may well have a fault each, such as a version that does not exist.
constexpr qsizetype fewestSourcesOfDeadServer = 5;

bool failsByItself(const Row &row)
{
    return row.state == State::Failed && !row.missing && std::ranges::none_of(row.links, &Link::holdsUp);
}

void addCause(Report &report, Row cause, const QList<ObjectId> &sufferers)
{
    cause.state = State::Failed;
    cause.isSharedCause = true;
    for (const ObjectId &id : sufferers)
        report.rows[id].links.append({cause.id, Link::Kind::Uses, true});
    report.rows.insert(cause.id, cause);
}

} // namespace

void addBrokenLines(Report &report)
{
    QMap<QString, QList<ObjectId>> byLine;
    for (const Row &row : std::as_const(report.rows)) {
        if (failsByItself(row) && (row.kustomization || row.isMaker()) && row.message.startsWith(row.location.text()))
            byLine[row.location.text()].append(row.id);
    }
    for (const auto &[line, ids] : byLine.asKeyValueRange()) {
        const Row first = report.rows.value(ids.first());
        const auto isAlike = [&](const ObjectId &id) { return report.rows.value(id).message == first.message; };
        if (ids.size() > 1 && !line.isEmpty() && (first.location.line > 0 || std::ranges::all_of(ids, isAlike)))
            addCause(report, {{{fileKind, {}, line}, {}, first.message}, first.location}, ids);
    }
}

void addDeadServers(Report &report, const QHash<ObjectId, QString> &hosts)
{
    QMap<QString, QList<ObjectId>> byHost;
    for (const auto &[id, host] : hosts.asKeyValueRange())
        byHost[host].append(id);
    for (auto [host, ids] : byHost.asKeyValueRange()) {
        const auto hasFailed = [&report](const ObjectId &id) { return failsByItself(report.rows.value(id)); };
        if (ids.size() < fewestSourcesOfDeadServer || !std::ranges::all_of(ids, hasFailed))
            continue;
        std::ranges::sort(ids);
        const QString message = u"None of its %1 sources could be fetched. For one: %2"_s.arg(
            QString::number(ids.size()), report.rows.value(ids.first()).reason());
        addCause(report, {{{{{}, u"Server"_s}, {}, host}, {}, message}}, ids);
    }
}

} // namespace Pilothouse::Flux
