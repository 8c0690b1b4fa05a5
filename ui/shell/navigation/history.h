#pragma once

#include "core/objects/object.h"

namespace Pilothouse {

struct Visit
{
    bool operator==(const Visit &) const = default;

    QString page;
    ObjectId object = {};
};

/// Where the user has been, as in a browser.
class History
{
public:
    /// Drops what lay ahead. Selecting something on a page that had nothing selected is no step of its own.
    void note(const Visit &visit)
    {
        constexpr qsizetype longest = 200;
        const Visit current = m_visits.value(m_position);
        if (visit == current)
            return;
        const bool refines = current.page == visit.page && current.object.name.isEmpty();
        m_visits.resize(m_position + (refines ? 0 : 1));
        m_visits.append(visit);
        if (m_visits.size() > longest)
            m_visits.removeFirst();
        m_position = m_visits.size() - 1;
    }

    /// -1 is back, and 1 forward.
    [[nodiscard]] bool canGo(int steps) const
    {
        return m_position + steps >= 0 && m_position + steps < m_visits.size();
    }
    Visit go(int steps) { return m_visits.at(m_position += steps); }

private:
    QList<Visit> m_visits;
    qsizetype m_position = -1;
};

} // namespace Pilothouse
