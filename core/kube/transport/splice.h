#pragma once

#include <QTcpSocket>

namespace Pilothouse {

/// The most that is kept for a socket which is slow to take it, or for a reader who is slow to ask.
constexpr qint64 socketBacklog = 1 << 20;

/// What has been written to it and has not yet left, encrypted or not.
qint64 unsentBytesOf(const QAbstractSocket &socket);

/// Passes on what \a from receives, no faster than \a to takes it, and closes \a to after \a from.
/// If \a take is given, it reads from \a from in our place, and gives nothing while it lacks bytes.
void splice(QTcpSocket *from, QTcpSocket *to, std::function<QByteArray()> take = {});

} // namespace Pilothouse
