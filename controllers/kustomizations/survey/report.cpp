#include "controllers/kustomizations/survey/report.h"

namespace Pilothouse::Flux {

QList<RenderedObject> Row::objects() const
{
    return output && isRendered() ? output->objects : QList<RenderedObject>();
}

QString Row::reason() const
{
    const QString prefix = location.text() + u": "_s;
    return message.startsWith(prefix) ? message.sliced(prefix.size()) : message;
}

void Row::fail(State failing, const Error &cause)
{
    state = failing;
    message = cause.text();
    if (!cause.location.file.isEmpty())
        location = cause.location;
}

QList<Warning> folded(const QList<Warning> &warnings)
{
    QList<Warning> distinct;
    QHash<QString, qsizetype> places;
    for (const Warning &warning : warnings) {
        const qsizetype place = *places.insert(warning.identity(), places.value(warning.identity(), distinct.size()));
        if (place == distinct.size())
            distinct.append(warning);
        else
            distinct[place].count += warning.count;
    }
    return distinct;
}

QList<Warning> warningsIn(const QList<Row> &rows)
{
    QList<Warning> all;
    for (const Row &row : rows)
        all += row.warnings;
    return folded(all);
}

QList<OutputPtr> outputsOf(const QList<Row *> &rows)
{
    QList<OutputPtr> outputs;
    for (const Row *row : rows)
        outputs.append(row->output);
    return outputs;
}

void Report::foldWarnings(const QList<Row> &among)
{
    QHash<QString, Warning> untold;
    for (const Warning &warning : warningsIn(among))
        untold.insert(warning.identity(), warning);
    for (const Row &row : among) {
        QList<Warning> &own = rows[row.id].warnings;
        for (const Warning &warning : std::exchange(own, {})) {
            if (untold.contains(warning.identity()))
                own.append(untold.take(warning.identity()));
        }
    }
}

QList<Row> Report::listedRows() const
{
    QList<Row> listed;
    std::ranges::copy_if(rows, std::back_inserter(listed), &Row::isListed);
    return listed;
}

QList<const Row *> Report::listedWithMakers() const
{
    QList<const Row *> all;
    for (const Row &row : rows) {
        if (!row.isListed())
            continue;
        all.append(&row);
        for (const ObjectId &id : row.makers) {
            if (const auto maker = rows.constFind(id); maker != rows.cend())
                all.append(&*maker);
        }
    }
    return all;
}

QList<Row> Report::withMakers(const QList<Row> &listed) const
{
    QList<Row> all;
    for (const Row &row : listed) {
        all.append(row);
        for (const ObjectId &id : row.makers)
            all.append(rows.value(id));
    }
    return all;
}

Graph Report::graphWith(const std::function<bool(const Row &, const ObjectId &)> &isWanted) const
{
    QList<Node> nodes(rows.cbegin(), rows.cend());
    QSet<ObjectId> known(rows.keyBegin(), rows.keyEnd());
    for (const Row &row : rows) {
        for (const RenderedObject &object : row.objects()) {
            if (known.contains(object.id) || !isWanted(row, object.id))
                continue;
            known.insert(object.id);
            const QString maker = u"%1 %2 makes it."_s.arg(row.id.type.kind, row.id.path());
            nodes.append({object.id,
                          row.isInvalid ? State::Blocked : State::Ready,
                          object.origin.start.before(maker),
                          {{row.id, Link::Kind::Maker, row.isInvalid}}});
        }
    }
    return Graph(nodes);
}

} // namespace Pilothouse::Flux
