#pragma once

#include "controllers/kustomizations/checkout/checkout.h"
#include "controllers/kustomizations/remote/remotebase.h"
#include "core/graph/state.h"

namespace Pilothouse::Flux {

/// Sources by id. An ArtifactGenerator stands under the id of each artifact that it makes.
class SourceDefinitions : public QHash<ObjectId, Manifest>
{
public:
    /// Adds or replaces, and returns the ids. Other kinds of object are passed over.
    QList<ObjectId> add(const Manifest &manifest);
    /// " Did you mean …?" for one that is not here, or nothing.
    [[nodiscard]] QString suggestionFor(const ObjectId &missing) const;
};

/// What a sourceRef comes to with no cluster.
struct Source
{
    /// Pending while it is being fetched, and Skipped if it is not to be. Failed if it is missing or cannot be had.
    State state = State::Ready;
    QString message;
    SourceTreePtr tree = {};
    Location location = {};
    bool isAssumed = false; ///< Nothing defines it, but it is called flux-system, and so is taken to be the checkout.
    bool isMissing = false; ///< Nothing defines it, and no bootstrap makes it.
    QList<ObjectId> madeFrom = {};
    bool isUnfetched = false; ///< That is why it has failed.
    QString revision = {}; ///< Of one that was fetched: a commit, or a digest.
    QString tag = {};
};

/// Maps sources to trees, making each tree once. For one thread at a time.
class Sources
{
public:
    explicit Sources(Checkout checkout, StopToken stop = {});

    /// The source that Flux's own bootstrap makes. It stands in too where a Kustomization has none yet.
    static ObjectId bootstrap();

    /// Takes \a id for the checkout, whatever address its definition gives.
    void addHome(const ObjectId &id) { m_homes.insert(id); }
    /// Notes that the entry itself uses \a id, so that its branch is the one that is being worked towards.
    void addEntryLevel(const ObjectId &id) { m_entryLevel.insert(id); }
    /// Whether resolve() has more to go on than the lack of a definition.
    [[nodiscard]] bool knows(const ObjectId &id, const SourceDefinitions &definitions) const;
    /// Whether resolve() would take it from a server.
    [[nodiscard]] bool isRemote(const ObjectId &id, const SourceDefinitions &definitions) const;
    Source resolve(const ObjectId &id, const SourceDefinitions &definitions, int depth = 0);
    Result<SourceTreePtr> remoteBases(const QList<RemoteBase> &bases);

    /// Until this is called, remote sources are skipped.
    void useFetched(const Fetches &fetches);
    [[nodiscard]] Remotes &remotes() { return m_remotes; }
    [[nodiscard]] bool isMapped(const ObjectId &id) const { return m_checkout.sourceFolders.contains(id); }

private:
    [[nodiscard]] bool isCheckout(const ObjectId &id, const Manifest &definition) const;
    SourceTreePtr filesIn(const QString &folder);
    /// \a source, with what its definition includes and without what it ignores.
    Source asArtifact(Source source, const Manifest &definition, const SourceDefinitions &definitions, int depth);
    Source fetched(const Manifest &definition);
    Source undefined(const ObjectId &id);
    Source generated(const ObjectId &id, const SourceDefinitions &definitions, int depth);

    Checkout m_checkout;
    StopToken m_stop;
    std::optional<QList<ObjectId>> m_operatorSources; ///< Looked for when first needed.
    QSet<ObjectId> m_homes{bootstrap()};
    QSet<ObjectId> m_entryLevel;
    QHash<QByteArray, Result<SourceTreePtr>> m_trees;
    bool m_fetches = false;
    Remotes m_remotes;
    QHash<QByteArray, Source> m_fetched;
};

} // namespace Pilothouse::Flux
