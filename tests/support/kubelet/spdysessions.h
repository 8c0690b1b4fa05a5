#pragma once

#include <QTcpSocket>
#include <QUrlQuery>

// What a kubelet does on a connection that has asked to be upgraded to SPDY.

/// No program is run. A small shell knows "echo WORDS", "hostname", "stty size" and "exit STATUS".
void serveExec(QTcpSocket *socket, const QString &container, const QUrlQuery &query);
void serveForwards(QTcpSocket *socket, const std::function<quint16(int port)> &portMap);

/// What a container runtime says if nothing listens at \a port.
QByteArray refusalOf(int port);
