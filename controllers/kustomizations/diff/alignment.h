#pragma once

#include <QJsonArray>
#include <QStringList>

namespace Pilothouse::Flux {

/// One step through two sequences; -1 on the side that lacks the item.
using Step = std::pair<qsizetype, qsizetype>;

/// Keeps the longest common subsequence.
QList<Step> alignTexts(const QStringList &before, const QStringList &after);
/// Likewise. Where some items go just as others come, those that are most alike are taken to have been edited.
QList<Step> alignItems(const QJsonArray &before, const QJsonArray &after);

} // namespace Pilothouse::Flux
