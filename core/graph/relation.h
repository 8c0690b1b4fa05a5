#pragma once

#include "core/objects/object.h"

#include <QHash>

#include <set>

namespace Pilothouse {

/// References from objects to others, which can be followed either way without a search.
class Relation
{
public:
    /// Replaces what \a source refers to. False if that changes nothing.
    bool set(const ObjectId &source, const QList<ObjectId> &targets)
    {
        if (m_targets.value(source) == targets)
            return false;
        for (const ObjectId &target : m_targets.take(source)) {
            m_sources[target].erase(source);
            if (m_sources[target].empty())
                m_sources.remove(target);
        }
        for (const ObjectId &target : targets)
            m_sources[target].insert(source);
        if (!targets.isEmpty())
            m_targets.insert(source, targets);
        return true;
    }

    [[nodiscard]] QList<ObjectId> targetsOf(const ObjectId &source) const { return m_targets.value(source); }
    [[nodiscard]] QList<ObjectId> sourcesOf(const ObjectId &target) const
    {
        const auto found = m_sources.constFind(target);
        return found == m_sources.cend() ? QList<ObjectId>() : QList<ObjectId>(found->cbegin(), found->cend());
    }
    [[nodiscard]] QList<ObjectId> sources() const { return m_targets.keys(); }
    [[nodiscard]] QList<ObjectId> targets() const { return m_sources.keys(); }

private:
    QHash<ObjectId, QList<ObjectId>> m_targets;
    QHash<ObjectId, std::set<ObjectId>> m_sources; ///< A QSet would take 5 kB for its first member.
};

} // namespace Pilothouse
