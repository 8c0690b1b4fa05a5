#include "core/containers/logstream.h"

#include "core/base/text.h"
#include "core/kube/kinds/logs.h"

namespace Pilothouse {
namespace {

/// What comes of a line beyond this is dropped unread.
constexpr qsizetype longestRawLine = 1 << 20;

QByteArray stampOf(const QByteArray &line)
{
    return line.left(line.indexOf(' '));
}

} // namespace

LogStream::LogStream(Cluster &cluster, Subject subject, SecrecyFinder findSecrecy)
    : m_cluster(cluster)
    , m_subject(std::move(subject))
    , m_findSecrecy(std::move(findSecrecy))
    , m_pods(cluster)
{
    run(m_scope.token());
}

QStringList LogStream::containerNames() const
{
    QStringList names;
    for (const LivePodPtr &pod : m_pods.pods())
        std::ranges::transform(pod->containers, std::back_inserter(names), &LivePod::Container::name);
    names.removeDuplicates();
    return names;
}

QStringList LogStream::caveats() const
{
    QStringList all = m_faults.values();
    all.removeDuplicates();
    if (m_leftOut > 0)
        all.prepend(
            u"Only %1 containers are followed, and %2 left out. Choose a container, or a pod."_s.arg(maxContainers)
                .arg(m_leftOut));
    if (all.isEmpty() && !m_isListing && m_pods.pods().isEmpty())
        all.append(u"It has no pods now."_s);
    return all;
}

Task<> LogStream::run(StopToken stop)
{
    const Result<> listed = co_await m_pods.follow(m_subject.id, stop);
    if (stop.stop_requested())
        co_return;
    if (!listed)
        m_faults.insert({}, listed.error().message);
    m_isListing = false;
    connect(&m_pods, &PodSet::changed, this, &LogStream::followNewContainers);
    followNewContainers();
}

void LogStream::followNewContainers()
{
    m_leftOut = 0;
    for (const LivePodPtr &pod : m_pods.pods()) {
        for (const LivePod::Container &container : pod->containers) {
            const QString key = pod->uid + u'/' + container.name;
            const bool isWanted = m_subject.container.isEmpty() || m_subject.container == container.name;
            const bool hasLog = m_subject.isPrevious ? container.restarts > 0 : container.hasRun;
            if (!isWanted || !hasLog || m_followed.contains(key))
                continue;
            if (m_followed.size() < maxContainers)
                follow({pod, container.name}, key, m_scope.token());
            else
                ++m_leftOut;
        }
    }
    emit statusChanged();
}

/// One with no name once its pod has gone.
LivePod::Container LogStream::stateOf(const Reader &reader) const
{
    const LivePodPtr pod = m_pods.find(reader.pod->id);
    return pod && pod->uid == reader.pod->uid ? pod->container(reader.container) : LivePod::Container();
}

Task<> LogStream::follow(Reader reader, QString key, StopToken stop)
{
    m_followed.insert(key);
    ++m_connecting;
    reader.secrecy = co_await m_findSecrecy(reader.pod->id, stop);
    for (LivePod::Container state = stateOf(reader); !state.name.isEmpty(); state = stateOf(reader)) {
        const Result<> read = co_await readToTheEnd(&reader, stop);
        if (stop.stop_requested())
            co_return;
        if (read)
            m_faults.remove(key);
        else
            m_faults.insert(key, reader.secrecy.forDisplay(read.error().message));
        noteConnected(reader);

        // One that has ended has nothing more to say until it is started again.
        Scope rest(stop);
        if (!failedWith(read, Error::Kind::Forbidden) && (!read || (state.isRunning && !m_subject.isPrevious)))
            rest.stopAfter(m_cluster.client().clock(), read ? 1s : 5s);
        co_await until(&m_pods, &PodSet::changed, [&] { return stateOf(reader) != state; }, rest.token());
    }
    if (stop.stop_requested())
        co_return;
    noteConnected(reader);
    m_followed.remove(key);
    m_faults.remove(key);
    followNewContainers();
}

void LogStream::noteConnected(Reader &reader)
{
    m_connecting -= std::exchange(reader.hasConnected, true) ? 0 : 1;
    emit statusChanged();
}

Task<Result<>> LogStream::readToTheEnd(Reader *reader, StopToken stop)
{
    // The server goes back only by whole seconds, so some lines come again.
    const QByteArray seenUpTo = reader->lastStamp;
    Request request = logRequest({reader->pod->id, reader->container, m_subject.isPrevious});
    request.query.append({{u"timestamps"_s, u"true"_s}, {u"follow"_s, m_subject.isPrevious ? QString() : u"true"_s}});
    if (const QDateTime since = timeFromJson(QString::fromLatin1(seenUpTo)); since.isValid())
        request.query.emplaceBack(u"sinceTime"_s, timeText(since));
    else
        request.query.emplaceBack(u"tailLines"_s, QString::number(linesAtFirst));
    const auto exchange = co_await m_cluster.client().stream(request, stop);
    if (!exchange)
        co_return failure(exchange.error());
    (*exchange)->limitUnread(longestRawLine);
    m_faults.remove(reader->pod->uid + u'/' + reader->container);
    noteConnected(*reader);

    QByteArray partial;
    while (true) {
        const Result<QByteArray> bytes = co_await (*exchange)->read(stop);
        if (!bytes)
            co_return failure(bytes.error());
        const qsizetype end = bytes->lastIndexOf('\n') + 1;
        if (end > 0 || bytes->isEmpty())
            co_await deliver(reader, std::exchange(partial, {}) + bytes->first(end), seenUpTo, stop);
        if (bytes->isEmpty())
            co_return {};
        if (partial.size() < longestRawLine)
            partial += bytes->sliced(end);
    }
}

Task<> LogStream::deliver(Reader *reader, QByteArray whole, QByteArray seenUpTo, StopToken stop)
{
    if (whole.endsWith('\n'))
        whole.chop(1);
    if (whole.isEmpty())
        co_return;
    reader->lastStamp = std::max(reader->lastStamp, stampOf(whole.sliced(whole.lastIndexOf('\n') + 1)));
    const auto parse = [whole, seenUpTo, secrecy = reader->secrecy, pod = reader->pod->id.name,
                        container = reader->container] {
        QList<LogLine> lines;
        for (const QByteArray &raw : whole.split('\n')) {
            if (!seenUpTo.isEmpty() && stampOf(raw) <= seenUpTo)
                continue;
            LogLine &line = lines.emplaceBack(LogLine::parse(raw, secrecy));
            line.pod = pod;
            line.container = container;
        }
        return lines;
    };
    if (const std::optional<QList<LogLine>> lines = co_await onWorker(parse, stop); lines && !lines->isEmpty())
        emit arrived(*lines);
}

} // namespace Pilothouse
