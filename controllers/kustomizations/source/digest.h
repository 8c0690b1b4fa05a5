#pragma once

#include <QCryptographicHash>
#include <QString>

namespace Pilothouse::Flux {

/// SHA-256 of a sequence of pieces. Each is preceded by its length, so that no two sequences run together alike.
class Digest
{
public:
    Digest &operator<<(const QByteArray &piece)
    {
        m_hash.addData(QByteArray::number(piece.size()).append(':'));
        m_hash.addData(piece);
        return *this;
    }

    Digest &operator<<(const QString &piece) { return *this << piece.toUtf8(); }
    Digest &operator<<(qint64 piece) { return *this << QByteArray::number(piece); }

    [[nodiscard]] QByteArray result() const { return m_hash.result(); }

private:
    QCryptographicHash m_hash{QCryptographicHash::Sha256};
};

inline QByteArray digestOf(const QByteArray &bytes)
{
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256);
}

} // namespace Pilothouse::Flux
