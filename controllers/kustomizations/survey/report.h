#pragma once

#include "controllers/kustomizations/postbuild/output.h"
#include "controllers/kustomizations/specs/helmrelease.h"
#include "core/graph/graph.h"

namespace Pilothouse::Flux {

/// Stands for a file of the entry that cannot be read, and may hold Kustomizations.
inline const GroupKind fileKind{{}, u"File"_s};

/// A maker is an object that a controller turns into further objects.
inline bool isMakerKind(const GroupKind &type)
{
    return type == helmReleaseKind || type == resourceSetKind;
}

/// One node of a checkout's graph.
struct Row : Node
{
    [[nodiscard]] bool isListed() const
    {
        return !missing && !isSharedCause && (id.type == kustomizationKind || id.type == fileKind);
    }
    [[nodiscard]] bool isMaker() const { return !missing && isMakerKind(id.type); }
    [[nodiscard]] bool isRendered() const { return state == State::Ready || isInvalid; }
    /// What emits it.
    [[nodiscard]] std::optional<ObjectId> producer() const { return maker ? maker : parent; }
    /// None unless it is rendered.
    [[nodiscard]] QList<RenderedObject> objects() const;
    [[nodiscard]] QList<Variable> variables() const { return output ? output->variables : QList<Variable>(); }
    /// The message, without the file and line that it may start with.
    [[nodiscard]] QString reason() const;
    /// Sets the state, with a message that starts with the file and line.
    void fail(State failing, const Error &cause);

    Location location = {}; ///< Of its fault if it has one, and otherwise of its definition.
    KustomizationPtr kustomization = {};
    std::optional<RenderedObject> definition = {}; ///< That, as it may be shown, if it is in a file and has no parent.
    std::optional<ObjectId> parent = {}; ///< A Kustomization, which may emit it through a maker.
    std::optional<ObjectId> maker = {};
    Location nearMiss = {}; ///< Of one that is missing: where one with nearly its name is written.
    bool isOrphan = false; ///< It is in a file, but its parent does not emit it.
    OutputPtr output = {};
    QList<Warning> warnings = {};
    QString remoteCluster = {}; ///< The name of its kubeConfig, if it has one.
    QList<ObjectId> makers = {}; ///< Of a Kustomization: all whose parent it is, as far as they are rendered here.
    std::optional<InstalledRelease> installation = {}; ///< Of a HelmRelease.

    bool isInvalid = false; ///< It has failed only because a schema refuses one of its objects.
    qsizetype checkedCount = 0;
    bool isSharedCause = false; ///< It stands for what has made several others fail.
    bool isDormant = false; ///< It is suspended, or below one that is, and rendered as if it were resumed.
    QList<ObjectId> unchecked = {}; ///< Its objects whose schemas are not known.
};

/// Each once, with its count.
QList<Warning> folded(const QList<Warning> &warnings);
QList<Warning> warningsIn(const QList<Row> &rows);
QList<OutputPtr> outputsOf(const QList<Row *> &rows);

/// A checkout as far as it has been rendered.
struct Report
{
    [[nodiscard]] Graph graph() const { return Graph({rows.cbegin(), rows.cend()}); }
    [[nodiscard]] QList<Row> listedRows() const;
    /// Each of \a listed, followed by its makers.
    [[nodiscard]] QList<Row> withMakers(const QList<Row> &listed) const;
    /// Likewise for all that are listed, with no copies.
    [[nodiscard]] QList<const Row *> listedWithMakers() const;
    /// With a node for each rendered object that \a isWanted and has none, below what makes it.
    [[nodiscard]] Graph graphWith(const std::function<bool(const Row &producer, const ObjectId &)> &isWanted) const;

    /// Leaves each warning only with the first of \a among that has it, and counts it there.
    void foldWarnings(const QList<Row> &among);

    QMap<ObjectId, Row> rows;
};

} // namespace Pilothouse::Flux
