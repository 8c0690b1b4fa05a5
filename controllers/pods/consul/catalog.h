#pragma once

#include "controllers/pods/consul/backend.h"
#include "core/graph/relation.h"

namespace Pilothouse::Consul {

/// What one Consul holds: read in bulk every few seconds, with our own writes laid over it in between.
class Catalog : public QObject
{
    Q_OBJECT

public:
    Catalog(const Connection &connection, Settings settings, Clock &clock);

    [[nodiscard]] const Connection &connection() const { return m_client.connection(); }
    [[nodiscard]] bool isLoading() const { return m_readsEnded == 0; }
    /// How the last read went. After a failure, nothing below may be relied on.
    [[nodiscard]] const Result<> &outcome() const { return m_outcome; }
    /// Tokens that cannot be listed do not spoil the rest.
    [[nodiscard]] const Result<> &tokenOutcome() const { return m_tokenOutcome; }
    /// No value until it has answered.
    [[nodiscard]] const std::optional<Server> &server() const { return m_server; }

    [[nodiscard]] const Registrations &all() const { return m_registrations; }
    [[nodiscard]] QList<ObjectId> entriesOf(const ObjectId &pod) const { return m_owners.sourcesOf(pod); }
    /// Whether the token may not read that "service/NAME" or "node/NAME", of those that were asked about.
    [[nodiscard]] bool hides(const QString &resource) const { return m_rights.value(resource).isHidden; }

    void readSoon();
    /// Returns once what is held was read no more than a moment ago.
    Task<> freshen(StopToken stop);
    /// An older server leaves out what a rule denies without a word, so it is asked before anything is called missing.
    Task<Result<>> askAbout(QStringList resources, StopToken stop);
    /// Writes only if the entry is still what the step was planned on.
    Task<Result<>> write(Step step, WritePermit permit, StopToken stop);

signals:
    /// What is held for these pods, or under these ids, is different.
    void changed(const QList<Pilothouse::ObjectId> &owners);
    /// outcome(), tokenOutcome() or server() is different, so every decision may be.
    void statusChanged();
    void readEnded();
    void readWanted();

private:
    struct Right
    {
        bool isHidden = false;
        Instant expiry;
    };

    Task<> follow(StopToken stop);
    Task<Result<Api>> findApi(StopToken stop);
    Task<Result<>> meetServer(StopToken stop);
    Task<Result<Registrations>> readAll(StopToken stop);
    QList<ObjectId> replaceAll(Registrations registrations);
    QList<ObjectId> store(const ObjectId &id, const std::optional<Held> &held);
    Task<Result<>> writeIfUnchanged(Step step, WritePermit permit, StopToken stop);
    void noteWrite(const Step &step);
    void noteNews(const QHash<ObjectId, std::optional<Held>> &entries);

    Client m_client;
    Settings m_settings;
    Clock &m_clock;
    std::optional<Server> m_server;
    std::shared_ptr<Backend> m_backend;
    Result<> m_outcome;
    Result<> m_tokenOutcome;
    Registrations m_registrations;
    Relation m_owners;
    QHash<QString, Right> m_rights;
    QSet<ObjectId> m_newerThanRead; ///< Written, or read by themselves, since the last read began.
    int m_readsBegun = 0;
    int m_readsEnded = 0;
    bool m_isReadWanted = false;
    Instant m_freshUntil;
    Scope m_scope;
};

} // namespace Pilothouse::Consul
