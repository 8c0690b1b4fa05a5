#pragma once

#include "core/containers/logline.h"
#include "core/containers/podset.h"

namespace Pilothouse {

/// Follows the logs of all that a PodSet has: across restarts and broken connections, and into new pods.
class LogStream : public QObject
{
    Q_OBJECT

public:
    /// Each holds a connection to the server.
    static constexpr qsizetype maxContainers = 50;
    static constexpr int linesAtFirst = 500;

    struct Subject
    {
        ObjectId id;
        QString container = {}; ///< Empty for all.
        bool isPrevious = false; ///< The run before the present one.
    };
    using SecrecyFinder = std::function<Task<Secrecy>(ObjectId pod, StopToken stop)>;

    LogStream(Cluster &cluster, Subject subject, SecrecyFinder findSecrecy);

    [[nodiscard]] QStringList containerNames() const;
    /// What is missing from the lines, and why.
    [[nodiscard]] QStringList caveats() const;
    [[nodiscard]] bool isLoading() const { return m_isListing || m_connecting > 0; }

signals:
    void arrived(const QList<Pilothouse::LogLine> &lines);
    void statusChanged();

private:
    /// One container, and how far it has been read.
    struct Reader
    {
        LivePodPtr pod;
        QString container;
        Secrecy secrecy = {};
        QByteArray lastStamp = {};
        bool hasConnected = false;
    };

    Task<> run(StopToken stop);
    void followNewContainers();
    Task<> follow(Reader reader, QString key, StopToken stop);
    Task<Result<>> readToTheEnd(Reader *reader, StopToken stop);
    Task<> deliver(Reader *reader, QByteArray whole, QByteArray seenUpTo, StopToken stop);
    [[nodiscard]] LivePod::Container stateOf(const Reader &reader) const;
    void noteConnected(Reader &reader);

    Cluster &m_cluster;
    Subject m_subject;
    SecrecyFinder m_findSecrecy;
    PodSet m_pods;
    QSet<QString> m_followed; ///< "UID/container"
    QMap<QString, QString> m_faults; ///< Likewise.
    qsizetype m_leftOut = 0;
    int m_connecting = 0;
    bool m_isListing = true;
    Scope m_scope;
};

} // namespace Pilothouse
