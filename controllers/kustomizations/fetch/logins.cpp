#include "controllers/kustomizations/fetch/logins.h"

#include "controllers/kustomizations/fetch/address.h"
#include "controllers/kustomizations/programs/program.h"
#include "core/base/files.h"
#include "core/yaml/reader.h"

#include <QDir>
#include <QStandardPaths>

namespace Pilothouse::Flux {
namespace {

QJsonValue settingsIn(const QString &path)
{
    const auto read = [](const QByteArray &bytes) { return Yaml::readFirst(bytes, Yaml::Numbers::AsText); };
    return readFile(path).and_then(read).value_or(QList<Yaml::Document>()).value(0).value;
}

QString helmFile(const char *variable, const QString &name)
{
    const QString usual = QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + u"/helm"_s;
    return qEnvironmentVariable(variable, qEnvironmentVariable("HELM_CONFIG_HOME", usual) + u'/' + name);
}

/// Docker's keys are hosts or whole addresses, and its own registry has three names.
QString registryNamed(const QString &key)
{
    const QString host = key.section(u"://"_s, -1).section(u'/', 0, 0);
    return host == u"index.docker.io" || host == u"registry-1.docker.io" ? u"docker.io"_s : host;
}

Login askHelper(const QString &helper, const QString &registry, const StopToken &stop)
{
    const ProgramRun run{.program = u"docker-credential-"_s + helper,
                         .arguments = {u"get"_s},
                         .folder = QDir::rootPath(),
                         .environment = QProcessEnvironment::systemEnvironment(),
                         .input = registry == u"docker.io" ? "https://index.docker.io/v1/"_ba : registry.toUtf8()};
    const QJsonDocument answer = QJsonDocument::fromJson(runProgram(run, stop).value_or(QByteArray()));
    return {answer[u"Username"].toString(), answer[u"Secret"].toString()};
}

Login loginIn(const QJsonValue &config, const QString &registry, const StopToken &stop)
{
    const QString helper = config[u"credHelpers"][registry].toString(config[u"credsStore"].toString());
    if (const Login login = helper.isEmpty() ? Login() : askHelper(helper, registry, stop); !login.password.isEmpty())
        return login;
    for (const QString &key : config[u"auths"].toObject().keys()) {
        if (registryNamed(key) != registry)
            continue;
        const QJsonValue entry = config[u"auths"][key];
        const QString pair = QString::fromUtf8(QByteArray::fromBase64(entry[u"auth"].toString().toLatin1()));
        return pair.isEmpty() ? Login{entry[u"username"].toString(), entry[u"password"].toString()}
                              : Login{pair.section(u':', 0, 0), pair.section(u':', 1)};
    }
    return {};
}

} // namespace

QByteArray Login::asBasic() const
{
    return password.isEmpty() ? QByteArray() : "Basic " + QString(user + u':' + password).toUtf8().toBase64();
}

Login loginForRegistry(const QUrl &registry, const StopToken &stop)
{
    const QString docker = qEnvironmentVariable("DOCKER_CONFIG", QDir::home().filePath(u".docker"_s));
    const QString name = registryNamed(registry.adjusted(QUrl::RemoveUserInfo).authority());
    for (const QString &path :
         QStringList{helmFile("HELM_REGISTRY_CONFIG", u"registry/config.json"_s), docker + u"/config.json"_s}) {
        if (const Login login = loginIn(settingsIn(path), name, stop); !login.password.isEmpty())
            return login;
    }
    return {};
}

Login loginForHelmRepository(const QUrl &url)
{
    Login found;
    const QJsonValue config = settingsIn(helmFile("HELM_REPOSITORY_CONFIG", u"repositories.yaml"_s));
    for (const QJsonValue repository : config[u"repositories"].toArray()) {
        const QUrl known(repository[u"url"].toString());
        const Login login{repository[u"username"].toString(), repository[u"password"].toString()};
        // One host may have several repositories, each with its own login.
        if (haveSameOrigin(known, url) && (found.password.isEmpty() || url.path().startsWith(known.path())))
            found = login;
    }
    return found;
}

} // namespace Pilothouse::Flux
