#include "tests/support/kubelet/containerlogs.h"

#include "tests/support/httpstandin.h"

namespace {

constexpr qsizetype linesKept = 20'000;

} // namespace

void ContainerLogs::add(const QString &container, const QByteArrayList &lines)
{
    const QDateTime now = QDateTime::currentDateTimeUtc();
    const QByteArray toMilliseconds = now.toString(Qt::ISODateWithMs).chopped(1).toLatin1();
    QList<Line> added;
    for (const QByteArray &text : lines)
        added.append(
            {now, toMilliseconds + QByteArray::number(++m_lineCount % 1'000'000).rightJustified(6, '0') + 'Z', text});
    Log &log = m_logs[container];
    log.lines += added;
    log.lines.remove(0, std::max<qsizetype>(0, log.lines.size() - linesKept));
    for (const Reader &reader : std::as_const(log.followers))
        send(reader, added);
}

void ContainerLogs::restart(const QString &container)
{
    disconnectFollowers(container);
    m_logs[container].previous = std::exchange(m_logs[container].lines, {});
}

void ContainerLogs::disconnectFollowers(const QString &container)
{
    for (const Reader &reader : std::exchange(m_logs[container].followers, {}))
        finish(reader);
}

bool ContainerLogs::isFollowed(const QString &container) const
{
    return std::ranges::any_of(m_logs.value(container).followers,
                               [](const Reader &reader) { return !reader.socket.isNull(); });
}

void ContainerLogs::serve(QTcpSocket *socket, const QString &container, const QUrlQuery &query)
{
    Log &log = m_logs[container];
    const bool wantsPrevious = query.queryItemValue("previous") == "true";
    if (wantsPrevious && !log.previous) {
        const QString refusal = R"(previous terminated container "%1" in pod "%2" not found)";
        socket->write(
            HttpStandIn::answer(400, refusal.arg(container.section('/', 2), container.section('/', 1, 1)).toUtf8()));
        socket->disconnectFromHost();
        return;
    }
    QList<Line> lines = wantsPrevious ? log.previous.value_or(QList<Line>()) : log.lines;
    if (query.hasQueryItem("tailLines"))
        lines = lines.last(std::min<qsizetype>(lines.size(), query.queryItemValue("tailLines").toInt()));
    const auto since = QDateTime::fromString(query.queryItemValue("sinceTime", QUrl::FullyDecoded), Qt::ISODate);
    lines.removeIf([&since](const Line &line) { return since.isValid() && line.time < since; });

    const Reader reader{socket, query.queryItemValue("timestamps") == "true"};
    socket->write("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n");
    send(reader, lines);
    if (query.queryItemValue("follow") == "true" && !wantsPrevious)
        log.followers.append(reader);
    else
        finish(reader);
}

void ContainerLogs::send(const Reader &reader, const QList<Line> &lines)
{
    QByteArray chunk;
    for (const Line &line : lines)
        chunk += (reader.wantsStamps ? line.stamp + ' ' : QByteArray()) + line.text + '\n';
    if (reader.socket && !chunk.isEmpty())
        reader.socket->write(QByteArray::number(chunk.size(), 16) + "\r\n" + chunk + "\r\n");
}

void ContainerLogs::finish(const Reader &reader)
{
    if (!reader.socket)
        return;
    reader.socket->write("0\r\n\r\n");
    reader.socket->disconnectFromHost();
}
