#pragma once

#include "controllers/kustomizations/postbuild/output.h"
#include "core/graph/graph.h"

namespace Pilothouse::Flux {

/// Stands for a file of the entry that cannot be read, and may hold Kustomizations.
inline const GroupKind fileKind{{}, u"File"_s};

/// One node of a checkout's graph.
struct Row : Node
{
    [[nodiscard]] bool isListed() const { return !missing && (id.type == kustomizationKind || id.type == fileKind); }
    /// None unless it is ready.
    [[nodiscard]] QList<RenderedObject> objects() const;
    [[nodiscard]] QList<Variable> variables() const { return output ? output->variables : QList<Variable>(); }
    /// The message, without the file and line that it may start with.
    [[nodiscard]] QString reason() const;
    /// Sets the state, with a message that starts with the file and line.
    void fail(State failing, const Error &cause);

    Location location = {}; ///< Of its fault if it has one, and otherwise of its definition.
    KustomizationPtr kustomization = {};
    std::optional<RenderedObject> definition = {}; ///< That, as it may be shown. No value if it is in no file.
    std::optional<ObjectId> parent = {};
    bool isOrphan = false; ///< It is in a file, but its parent does not emit it.
    OutputPtr output = {};
    QList<Warning> warnings = {};
};

/// A checkout as far as it has been rendered.
struct Report
{
    [[nodiscard]] Graph graph() const { return Graph({rows.cbegin(), rows.cend()}); }
    [[nodiscard]] QList<Row> listedRows() const;

    QMap<ObjectId, Row> rows;
};

} // namespace Pilothouse::Flux
