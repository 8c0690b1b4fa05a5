#include "controllers/kustomizations/render/report.h"

namespace Pilothouse::Flux {

QList<RenderedObject> Row::objects() const
{
    return output && state == State::Ready ? output->objects : QList<RenderedObject>();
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

QList<Row> Report::listedRows() const
{
    QList<Row> listed = rows.values();
    listed.removeIf([](const Row &row) { return !row.isListed(); });
    return listed;
}

} // namespace Pilothouse::Flux
