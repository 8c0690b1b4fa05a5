#include "core/containers/shell.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

enum ExecStream { InputStream, OutputStream, StatusStream = 3, ResizeStream };

Result<int> exitStatusIn(const QByteArray &report)
{
    const QJsonDocument status = QJsonDocument::fromJson(report);
    if (status[u"status"] == "Success"_L1)
        return 0;
    for (const QJsonValue cause : status[u"details"][u"causes"].toArray()) {
        if (cause[u"reason"] == "ExitCode"_L1)
            return cause[u"message"].toString().toInt();
    }
    if (report.isEmpty())
        return failure(Error::Kind::Unreachable, u"The connection to the container was lost."_s);
    const QString message = forDisplay(status[u"message"].toString(QString::fromUtf8(report)));
    return failure(Error::Kind::Failed, message,
                   message.contains(u"executable file not found") ? u"Its image has no shell."_s : QString());
}

} // namespace

Shell::Shell(Cluster &cluster, WriteGate &gate)
    : m_cluster(cluster)
    , m_gate(gate)
{
    connect(&gate, &WriteGate::lockChanged, this, [this] {
        if (m_channel && m_gate.isLocked())
            m_channel->abort();
    });
}

Task<Result<int>> Shell::run(ObjectId pod, QString container, StopToken stop)
{
    const Step step{Verb::Exec, pod,
                    u"A shell in the container %1. What is typed there is not recorded."_s.arg(container)};
    const WriteGate::Sender sender = std::bind_front(&Shell::connectTo, this, pod, container);
    if (const Result<WriteReply> started = co_await m_gate.writeWith(sender, step, WriteOrigin::byHand(), stop);
        !started)
        co_return failure(started.error());
    // It may have been locked while it was connecting.
    if (m_gate.isLocked())
        m_channel->abort();
    resize(m_size);

    QByteArray report;
    while (const std::optional<Channel::Message> message = co_await m_channel->next(stop)) {
        if (message->stream == StatusStream)
            report += message->bytes;
        else
            emit printed(message->bytes);
    }
    m_channel.reset();
    if (m_gate.isLocked())
        co_return failure(Error::Kind::Refused, u"The cluster was locked, which has ended the shell."_s);
    co_return exitStatusIn(report);
}

Task<Result<WriteReply>> Shell::connectTo(ObjectId pod, QString container, WritePermit permit, StopToken stop)
{
    const QStringList command{u"sh"_s, u"-c"_s,
                              u"export TERM=xterm-256color; command -v bash >/dev/null && exec bash; exec sh"_s};
    auto channel = co_await m_cluster.client().exec({pod.namespaceName, pod.name, container, command}, permit, stop);
    if (!channel)
        co_return failure(channel.error());
    m_channel = std::move(*channel);
    co_return WriteReply();
}

void Shell::type(const QByteArray &bytes)
{
    if (m_channel)
        m_channel->send(InputStream, bytes);
}

void Shell::resize(QSize size)
{
    m_size = size;
    const QJsonObject request{{u"Width"_s, size.width()}, {u"Height"_s, size.height()}};
    if (m_channel)
        m_channel->send(ResizeStream, QJsonDocument(request).toJson(QJsonDocument::Compact) + '\n');
}

} // namespace Pilothouse
