#include "controllers/pods/connection.h"

#include "controllers/pods/annotations.h"
#include "core/base/files.h"
#include "core/runtime/masking.h"

#include <QDirListing>
#include <QSslCertificate>

namespace Pilothouse::Consul {
namespace {

QUrl urlOf(const Connection &connection)
{
    const QString text = connection.address.trimmed();
    QUrl url(text.contains(u"://") ? text : u"http://"_s + text, QUrl::StrictMode);
    if (url.scheme() == u"http" && parseBool(connection.environment.value(u"CONSUL_HTTP_SSL"_s)).value_or(false))
        url.setScheme(u"https"_s);
    return url.adjusted(url.path() == u"/" ? QUrl::RemovePath : QUrl::StripTrailingSlash);
}

QString orVariable(const QString &given, const Connection &connection, const QString &variable)
{
    return given.isEmpty() ? connection.environment.value(variable) : given;
}

Result<QByteArray> contentsIfNamed(const QString &path)
{
    return path.isEmpty() ? QByteArray() : readFile(path);
}

Result<QByteArray> authoritiesOf(const Connection &connection)
{
    QStringList paths{orVariable(connection.authorityFile, connection, u"CONSUL_CACERT"_s)};
    const QString folder = connection.environment.value(u"CONSUL_CAPATH"_s);
    if (paths.removeAll(QString()) > 0 && !folder.isEmpty()) {
        using enum QDirListing::IteratorFlag;
        for (const auto &entry : QDirListing(folder, FilesOnly | ResolveSymlinks))
            paths.append(entry.filePath());
    }
    QByteArray pem;
    for (const QString &path : std::as_const(paths)) {
        const Result<QByteArray> bytes = readFile(path);
        if (!bytes)
            return bytes;
        pem += *bytes + '\n';
    }
    if ((!paths.isEmpty() || !folder.isEmpty()) && QSslCertificate::fromData(pem).isEmpty())
        return failure(Error::Kind::BadInput,
                       u"Consul's CA, %1, holds no PEM certificate."_s.arg(paths.value(0, folder)));
    return pem;
}

} // namespace

Result<ContextConfig> Connection::server() const
{
    ContextConfig config;
    config.server = urlOf(*this);
    const QString scheme = config.server.scheme();
    if ((scheme != u"http" && scheme != u"https") || config.server.host().isEmpty()
        || !config.server.userInfo().isEmpty()) {
        return failure(Error::Kind::BadInput, u"\"%1\" is not an address of Consul."_s.arg(url()),
                       u"It should be HOST:PORT, or an http or https URL with no password."_s);
    }
    const Result<QByteArray> authorities = scheme == u"https" ? authoritiesOf(*this) : QByteArray();
    if (!authorities)
        return failure(authorities.error());
    config.cluster.authority.data = *authorities;
    config.cluster.tlsServerName = orVariable(tlsServerName, *this, u"CONSUL_TLS_SERVER_NAME"_s);
    config.cluster.skipTlsVerify = !parseBool(environment.value(u"CONSUL_HTTP_SSL_VERIFY"_s)).value_or(true);
    return config;
}

Result<Credentials> Connection::credentials() const
{
    const QString tokenPath = orVariable(tokenFile, *this, u"CONSUL_HTTP_TOKEN_FILE"_s);
    const Result<QByteArray> token = contentsIfNamed(tokenPath);
    const Result<QByteArray> certificate = contentsIfNamed(orVariable(certificateFile, *this, u"CONSUL_CLIENT_CERT"_s));
    const Result<QByteArray> key = contentsIfNamed(orVariable(keyFile, *this, u"CONSUL_CLIENT_KEY"_s));
    for (const Result<QByteArray> &file : {token, certificate, key}) {
        if (!file)
            return failure(file.error());
    }
    QString text = tokenPath.isEmpty() ? environment.value(u"CONSUL_HTTP_TOKEN"_s) : QString::fromUtf8(*token);
    return Credentials{text.remove(QChar::ByteOrderMark).trimmed().toUtf8(), *certificate, *key, {}, "X-Consul-Token"};
}

QString Connection::url() const
{
    if (address.trimmed().isEmpty())
        return {};
    const QUrl parsed = urlOf(*this);
    return parsed.isValid() ? parsed.toString(QUrl::RemoveUserInfo) : forDisplay(address.section(u'@', -1));
}

} // namespace Pilothouse::Consul
