#pragma once

#include <QCache>
#include <QMutex>

#include <optional>

namespace Pilothouse {

/// Results by what they were made from, or its digest, shared between threads. The least recently used are dropped.
template<typename Value>
class Memo
{
public:
    explicit Memo(qsizetype maxMebibytes)
        : m_values(maxMebibytes << 20)
    {
    }

    std::optional<Value> find(const QByteArray &digest)
    {
        const QMutexLocker lock(&m_mutex);
        const Value *value = m_values.object(digest);
        return value ? std::optional(*value) : std::nullopt;
    }

    void keep(const QByteArray &digest, const Value &value, qsizetype bytes)
    {
        constexpr qsizetype overhead = 512;
        const QMutexLocker lock(&m_mutex);
        m_values.insert(digest, new Value(value), bytes + overhead);
    }

private:
    QMutex m_mutex;
    QCache<QByteArray, Value> m_values;
};

} // namespace Pilothouse
