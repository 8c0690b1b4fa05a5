#pragma once

#include "controllers/kustomizations/specs/helmrelease.h"
#include "core/kube/watch/cluster.h"

namespace Pilothouse::Flux {

/// One line of `helm history`.
struct ReleaseRevision
{
    int number = 0;
    QString status = {};
    QString chart = {};
    QString version = {};
    QDateTime deployed = {};
};

/// One revision, whole. Its values and objects are as they are, and must be masked to be shown.
struct StoredRelease : ReleaseRevision
{
    struct Hook
    {
        ObjectId id;
        QStringList events;
        QString phase; ///< Of its last run. Empty if it has had none.
    };

    static constexpr qint64 maxMebibytes = 64;

    /// From the value of its Secret, as the API gives that. It blocks, so call it on a worker.
    static Result<StoredRelease> decode(const QByteArray &value);

    QString releaseName = {};
    QString targetNamespace = {};
    QString appVersion = {};
    QJsonObject values = {};
    QList<Manifest> objects = {};
    QList<Hook> hooks = {};
};

struct ReleaseHistory
{
    QList<ReleaseRevision> revisions; ///< Oldest first.
    QString caveat = {}; ///< What is missing, and why.
};

/// The Secrets in which Helm keeps one HelmRelease's revisions. Each is read when it is asked for, and is not kept.
class HelmStorage
{
public:
    /// It reads the HelmRelease, and the Secrets' metadata.
    static Task<Result<HelmStorage>> of(Cluster *cluster, ObjectId id, StopToken stop);

    [[nodiscard]] const Manifest &release() const { return m_release; }
    // Each of these is 0 if there is none.
    [[nodiscard]] int latest() const { return latestOf({}); }
    /// The revision that is deployed, or else the latest.
    [[nodiscard]] int inForce() const;
    /// The latest that has failed or is under way, or else the latest.
    [[nodiscard]] int lastFailed() const;

    Task<Result<StoredRelease>> read(int revision, StopToken stop) const;
    /// If the Secrets may not be read, it is what Flux has in the status.
    Task<ReleaseHistory> history(StopToken stop) const;

private:
    struct Entry;
    [[nodiscard]] int latestOf(const QStringList &statuses) const;
    [[nodiscard]] ReleaseHistory historyInStatus(const Error &why) const;

    Cluster *m_cluster = nullptr;
    Manifest m_release;
    Result<QMap<int, std::pair<ObjectId, QString>>> m_entries; ///< Each revision's Secret and status.
};

} // namespace Pilothouse::Flux
