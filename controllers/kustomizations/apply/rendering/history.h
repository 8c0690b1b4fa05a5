#pragma once

#include "controllers/kustomizations/builder/builder.h"

namespace Pilothouse::Flux {

/// One pass, for status.history.
struct HistoryEntry
{
    QString digest;
    QString outcome; ///< The reason of its Ready condition.
    QString revision;
    QString originRevision;
    QDateTime began;
    QDateTime ended;
};

/// \a history with \a pass in front. An entry with the same digest and outcome is counted up, and the oldest drop out.
QJsonArray withEntry(const QJsonArray &history, const HistoryEntry &pass);

/// Whether a Kustomization's CRD has status.history, which came with Flux 2.7.
bool hasHistory(const QJsonObject &definition);

/// kustomize-controller's name for a build: the SHA-256 of its YAML, after substitution and before any label is added.
/// It blocks, so call it on a worker.
Result<QString> historyDigestOf(Builder &builder, Job job, const StopToken &stop);

} // namespace Pilothouse::Flux
