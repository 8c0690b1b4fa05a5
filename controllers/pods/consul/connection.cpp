#include "controllers/pods/consul/connection.h"

#include "controllers/pods/mesh/annotations.h"
#include "core/base/files.h"
#include "core/secrets/masking.h"

#include <QDirListing>
#include <QRegularExpression>
#include <QSslCertificate>
#include <QUuid>

namespace Pilothouse::Consul {
namespace {

const QString addressVariable = u"CONSUL_HTTP_ADDR"_s;

constexpr std::array credentialMembers{&Connection::tokenFile, &Connection::authorityFile, &Connection::certificateFile,
                                       &Connection::keyFile, &Connection::tlsServerName};

QUrl urlOf(const Connection &connection)
{
    const QString text = connection.address.trimmed();
    QUrl url(text.contains(u"://") ? text : u"http://"_s + text, QUrl::StrictMode);
    if (url.scheme() == u"http" && parseBool(connection.environment.value(u"CONSUL_HTTP_SSL"_s)).value_or(false))
        url.setScheme(u"https"_s);
    return url.adjusted(url.path() == u"/" ? QUrl::RemovePath : QUrl::StripTrailingSlash);
}

bool isSameServer(const QString &one, const QString &other, const QProcessEnvironment &environment)
{
    const auto normalised = [&environment](const QString &address) {
        QUrl url = urlOf({.address = address, .environment = environment});
        url.setPort(url.port(url.scheme() == u"https" ? 443 : 80));
        return url;
    };
    return one == other || normalised(one) == normalised(other);
}

QString orVariable(const QString &given, const Connection &connection, const QString &variable)
{
    return given.isEmpty() ? connection.environment.value(variable) : given;
}

Result<QByteArray> contentsIfNamed(const QString &path)
{
    return path.isEmpty() ? QByteArray() : readFile(path);
}

Result<QByteArray> tokenIn(const QString &path)
{
    const Result<QByteArray> token = contentsIfNamed(path);
    // The error would quote it.
    if (!token && !QUuid::fromString(path.trimmed()).isNull())
        return failure(Error::Kind::BadInput, u"The name of the token file looks like a token itself."_s,
                       u"Name a file, or put the token in CONSUL_HTTP_TOKEN."_s);
    return token;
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

Connection Connection::choose(const Connection &flags, const Connection &saved, const QProcessEnvironment &environment)
{
    const QString exported = environment.value(addressVariable).trimmed();
    const bool isTyped = !flags.address.isEmpty();
    Connection chosen = flags;
    if (!isTyped)
        chosen.address = saved.address.isEmpty() ? exported : saved.address;
    // A source that names no Consul goes only with an address that was typed for this run.
    const auto isAboutIt = [&](const QString &address) {
        return address.isEmpty() ? isTyped : isSameServer(address, chosen.address, environment);
    };

    const auto isSaved = [&saved](const auto member) { return !(saved.*member).isEmpty(); };
    if (isAboutIt(saved.address)) {
        for (const auto member : credentialMembers) {
            if ((chosen.*member).isEmpty())
                chosen.*member = saved.*member;
        }
    } else if (std::ranges::any_of(credentialMembers, isSaved)) {
        chosen.withheld = u"The saved credentials are not used, as they were not saved with this address."_s;
    }

    static const QRegularExpression credential(uR"(\ACONSUL_(HTTP_TOKEN|CLIENT_|CA))"_s);
    if (isAboutIt(exported)) {
        chosen.environment = environment;
    } else if (!isTyped && !exported.isEmpty()) {
        const Connection other{.address = exported, .environment = environment};
        chosen.refusal = {Error::Kind::BadInput,
                          u"The settings name the Consul at %1, and %2 the one at %3, so neither is contacted."_s.arg(
                              chosen.url(), addressVariable, other.url()),
                          u"Unset the variable, change the settings, or choose one with --consul-addr."_s};
    } else if (!environment.keys().filter(credential).isEmpty()) {
        chosen.withheld +=
            u" The environment's credentials are not used, as %1 does not name this address."_s.arg(addressVariable);
    }
    // Whichever Consul it was set for, it can only make a connection safer.
    if (const QString name = u"CONSUL_HTTP_SSL"_s; environment.contains(name))
        chosen.environment.insert(name, environment.value(name));
    chosen.withheld = chosen.withheld.trimmed();
    return chosen;
}

Result<ContextConfig> Connection::server() const
{
    if (refusal)
        return failure(*refusal);
    ContextConfig config;
    config.server = urlOf(*this);
    const QString scheme = config.server.scheme();
    if ((scheme != u"http" && scheme != u"https") || config.server.host().isEmpty()
        || !config.server.userInfo().isEmpty() || config.server.hasQuery()) {
        return failure(Error::Kind::BadInput, u"\"%1\" is not an address of Consul."_s.arg(url()),
                       u"It should be HOST:PORT, or an http or https URL with no password and no query."_s);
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
    const Result<QByteArray> token = tokenIn(tokenPath);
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
    if (parsed.isValid())
        return parsed.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment);
    return forDisplay(address.section(u'@', -1).section(u'?', 0, 0));
}

} // namespace Pilothouse::Consul
