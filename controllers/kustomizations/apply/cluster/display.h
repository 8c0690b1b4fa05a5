#pragma once

#include "core/runtime/plans/plan.h"

namespace Pilothouse::Flux {

/// The parts of an object that Flux compares: its labels, its annotations, and all outside metadata and status.
QJsonObject compared(const QJsonObject &object);

/// Likewise, with each list of objects made a map by name or position, so that it can be shown field by field.
QJsonObject spelledOut(const QJsonObject &object);

/// Tells what an earlier apply took from the source, from what it may have taken from a Secret. That Secret may have
/// changed since, or be gone, so its value cannot be recognised; but the words of the source can.
class Vocabulary
{
public:
    /// \a shown has no secret values.
    void addWordsOf(const QJsonObject &shown);
    /// Whether \a value is made of known words and version numbers, but for a few letters.
    [[nodiscard]] bool accountsFor(const QJsonValue &value) const;

private:
    QSet<QString> m_words;
};

/// Gives \a step what it shows of a change from \a before to \a after. The fields of \a secrecy are in spelledOut().
/// With a \a vocabulary, an old value is shown only if that accounts for it.
void describeChange(Step &step, const QJsonObject &before, const QJsonObject &after, const Secrecy &secrecy,
                    const std::optional<Vocabulary> &vocabulary = {});

} // namespace Pilothouse::Flux
