#pragma once

#include <QJsonObject>
#include <QStringList>

namespace Pilothouse::Flux {

/// Before it applies, Flux takes over the fields that were set with kubectl, so that those which are not in Git go.
struct Takeover
{
    /// No value if there is nothing to take over or to clear away. \a overridden are further managers to take from.
    static std::optional<Takeover> of(const QJsonObject &live, const QStringList &overridden);

    QStringList managers; ///< Whose fields are taken.
    QJsonObject patch;
};

/// \a dryRun without the fields that go once they have been taken over. No dry run can show that, since the take-over
/// has to be stored first.
QJsonObject withoutTakenFields(const QJsonObject &dryRun, const QStringList &overridden);

} // namespace Pilothouse::Flux
