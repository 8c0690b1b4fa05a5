#include "core/kube/config/kubeconfig.h"

#include "core/base/files.h"
#include "core/yaml/reader.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonObject>

namespace Pilothouse {
namespace {

/// One file being read. It keeps the first fault, so that the readers below need not check each field.
struct FileState
{
    QString origin;
    QHash<QString, int> lines;
    QString fault = {};
};

/// A value in a kubeconfig, which knows where it stands. Absent and null values read as empty.
class Field
{
public:
    Field(FileState &file, QJsonValue value, QString path = {}, int line = 1)
        : m_file(&file)
        , m_value(std::move(value))
        , m_path(std::move(path))
        , m_line(m_path.isEmpty() ? line : file.lines.value(m_path, line))
    {
    }

    [[nodiscard]] bool isSet() const { return !m_value.isUndefined() && !m_value.isNull(); }
    [[nodiscard]] QJsonValue json() const { return m_value; }
    [[nodiscard]] QStringList keys() const { return expect(QJsonValue::Object, u"a map").toObject().keys(); }
    [[nodiscard]] QString text() const { return expect(QJsonValue::String, u"text; put it in quotes").toString(); }
    [[nodiscard]] bool flag() const { return expect(QJsonValue::Bool, u"true or false").toBool(); }

    Field operator[](const QString &key) const
    {
        const QString path = m_path.isEmpty() ? key : m_path + u'.' + key;
        return {*m_file, expect(QJsonValue::Object, u"a map")[key], path, m_line};
    }

    [[nodiscard]] QList<Field> items() const
    {
        QList<Field> items;
        for (const QJsonValue item : expect(QJsonValue::Array, u"a list").toArray())
            items.append({*m_file, item, m_path + u'[' + QString::number(items.size()) + u']', m_line});
        return items;
    }

    [[nodiscard]] QStringList texts() const
    {
        QStringList texts;
        for (const Field &item : items())
            texts.append(item.text());
        return texts;
    }

    [[nodiscard]] QString filePath() const
    {
        const QString path = text();
        return path.isEmpty() ? path : QDir::cleanPath(QFileInfo(m_file->origin).absoluteDir().absoluteFilePath(path));
    }

    [[nodiscard]] QByteArray base64() const
    {
        const QByteArray encoded = text().toLatin1().simplified().replace(' ', "");
        const auto decoded = QByteArray::fromBase64Encoding(encoded, QByteArray::AbortOnBase64DecodingErrors);
        if (!decoded)
            refuse(u"is not valid base64"_s);
        return decoded.decoded;
    }

    void refuse(const QString &problem) const
    {
        const QString subject = m_path.isEmpty() ? u"the top level"_s : m_path;
        if (m_file->fault.isEmpty())
            m_file->fault = u"line %1: %2 %3"_s.arg(QString::number(m_line), subject, problem);
    }

private:
    [[nodiscard]] const QJsonValue &expect(QJsonValue::Type type, QStringView description) const
    {
        if (isSet() && m_value.type() != type)
            refuse(u"must be %1"_s.arg(description));
        return m_value;
    }

    FileState *m_file;
    QJsonValue m_value;
    QString m_path;
    int m_line;
};

PemSource readPem(const Field &entry, const QString &key)
{
    return {entry[key].filePath(), entry[key + u"-data"_s].base64()};
}

ClusterEntry readCluster(const Field &entry)
{
    ClusterEntry cluster;
    cluster.server = entry[u"server"_s].text();
    cluster.authority = readPem(entry, u"certificate-authority"_s);
    cluster.tlsServerName = entry[u"tls-server-name"_s].text();
    cluster.skipTlsVerify = entry[u"insecure-skip-tls-verify"_s].flag();
    cluster.proxyUrl = entry[u"proxy-url"_s].text();
    cluster.disableCompression = entry[u"disable-compression"_s].flag();
    for (const Field &extension : entry[u"extensions"_s].items()) {
        if (extension[u"name"_s].text() == u"client.authentication.k8s.io/exec")
            cluster.execExtension = extension[u"extension"_s].json();
    }
    return cluster;
}

ExecConfig readExec(const Field &entry)
{
    ExecConfig exec;
    const Field command = entry[u"command"_s];
    exec.command = command.text().contains(u'/') ? command.filePath() : command.text();
    exec.args = entry[u"args"_s].texts();
    for (const Field &variable : entry[u"env"_s].items())
        exec.env.emplaceBack(variable[u"name"_s].text(), variable[u"value"_s].text());
    exec.apiVersion = entry[u"apiVersion"_s].text();
    exec.installHint = entry[u"installHint"_s].text();
    exec.provideClusterInfo = entry[u"provideClusterInfo"_s].flag();
    exec.interactiveMode = entry[u"interactiveMode"_s].text();
    return exec;
}

UserEntry readUser(const Field &entry)
{
    UserEntry user;
    user.certificate = readPem(entry, u"client-certificate"_s);
    user.key = readPem(entry, u"client-key"_s);
    user.token = entry[u"token"_s].text();
    user.tokenFile = entry[u"tokenFile"_s].filePath();
    user.username = entry[u"username"_s].text();
    user.password = entry[u"password"_s].text();
    user.impersonation.user = entry[u"as"_s].text();
    user.impersonation.uid = entry[u"as-uid"_s].text();
    user.impersonation.groups = entry[u"as-groups"_s].texts();
    const Field extra = entry[u"as-user-extra"_s];
    for (const QString &key : extra.keys())
        user.impersonation.extra.insert(key, extra[key].texts());
    if (entry[u"exec"_s].isSet())
        user.exec = readExec(entry[u"exec"_s]);
    const Field provider = entry[u"auth-provider"_s];
    user.authProvider = provider[u"name"_s].text();
    user.idToken = provider[u"config"_s][u"id-token"_s].text();
    return user;
}

ContextEntry readContext(const Field &entry)
{
    return {entry[u"cluster"_s].text(), entry[u"user"_s].text(), entry[u"namespace"_s].text()};
}

/// Reads the list "clusters", whose entries each hold a "name" and a "cluster"; likewise users and contexts.
template<typename Entry>
QMap<QString, Entry> readNamed(const Field &root, const QString &noun, Entry (*readEntry)(const Field &))
{
    QMap<QString, Entry> entries;
    for (const Field &item : root[noun + u's'].items()) {
        const Field name = item[u"name"_s];
        if (entries.contains(name.text()))
            name.refuse(u"repeats the name of an earlier %1"_s.arg(noun));
        entries.insert(name.text(), readEntry(item[noun]));
    }
    return entries;
}

/// The earlier file keeps the whole entry; fields never mix.
template<typename Entry>
void addMissing(QMap<QString, Entry> &earlier, const QMap<QString, Entry> &later,
                const std::function<void(const QString &)> &onShadowed)
{
    for (const auto &[name, entry] : later.asKeyValueRange()) {
        if (!earlier.contains(name))
            earlier.insert(name, entry);
        else if (earlier.value(name) != entry)
            onShadowed(name);
    }
}

void merge(Kubeconfig &merged, const Kubeconfig &later, const QString &path)
{
    const auto noteShadowed = [&](const QString &noun) {
        return [&merged, noun, path](const QString &name) {
            const QString text = u"The %1 \"%2\" of %3 is not used: an earlier file has another of that name."_s;
            merged.shadowed.insert(noun + u' ' + name, text.arg(noun, name, path));
        };
    };
    addMissing(merged.clusters, later.clusters, noteShadowed(u"cluster"_s));
    addMissing(merged.users, later.users, noteShadowed(u"user"_s));
    addMissing(merged.contexts, later.contexts, noteShadowed(u"context"_s));
    if (merged.currentContext.isEmpty())
        merged.currentContext = later.currentContext;
}

/// With \a label in every name, so that its "admin" is nobody else's.
Kubeconfig keptApart(const Kubeconfig &config, const QString &label)
{
    const auto own = [&label](const QString &name) { return name.isEmpty() ? name : u"%1 (%2)"_s.arg(name, label); };
    Kubeconfig apart;
    for (const auto &[name, cluster] : config.clusters.asKeyValueRange())
        apart.clusters.insert(own(name), cluster);
    for (const auto &[name, user] : config.users.asKeyValueRange())
        apart.users.insert(own(name), user);
    for (const auto &[name, context] : config.contexts.asKeyValueRange())
        apart.contexts.insert(own(name),
                              {own(context.cluster), own(context.user), context.namespaceName, context.kubectlFlags});
    apart.currentContext = own(config.currentContext);
    return apart;
}

void pointKubectlAt(const QString &path, Kubeconfig &config)
{
    for (auto [name, context] : config.contexts.asKeyValueRange())
        context.kubectlFlags = {u"--kubeconfig="_s + QFileInfo(path).absoluteFilePath(), u"--context="_s + name};
}

/// Its name; or its path, if an earlier one has that name too.
QString labelOf(const QString &path, const QStringList &all)
{
    const QString name = QFileInfo(path).fileName();
    const auto hasName = [&name](const QString &any) { return QFileInfo(any).fileName() == name; };
    return *std::ranges::find_if(all, hasName) == path ? name : path;
}

} // namespace

Result<QByteArray> PemSource::load() const
{
    return file.isEmpty() ? data : readFile(file);
}

KubeconfigSource KubeconfigSource::locate(const QString &flag, const QProcessEnvironment &environment)
{
    if (!flag.isEmpty())
        return {{flag}, true};
    QStringList files = environment.value(u"KUBECONFIG"_s).split(QDir::listSeparator(), Qt::SkipEmptyParts);
    files.removeDuplicates();
    if (files.isEmpty())
        files.append(environment.value(u"HOME"_s, QDir::homePath()) + u"/.kube/config"_s);
    return {files, false};
}

Result<Kubeconfig> Kubeconfig::parse(const QByteArray &bytes, const QString &origin)
{
    const auto documents = Yaml::read(bytes);
    if (!documents)
        return failure(Error::Kind::BadInput, origin + u", "_s + documents.error().message);
    Kubeconfig config;
    if (documents->isEmpty())
        return config;

    FileState file{origin, documents->first().lines};
    const Field root(file, documents->first().value);
    if (const Field kind = root[u"kind"_s]; kind.isSet() && kind.text() != u"Config")
        kind.refuse(u"is not Config, so this is not a kubeconfig"_s);
    config.clusters = readNamed(root, u"cluster"_s, readCluster);
    config.users = readNamed(root, u"user"_s, readUser);
    config.contexts = readNamed(root, u"context"_s, readContext);
    config.currentContext = root[u"current-context"_s].text();
    if (!file.fault.isEmpty())
        return failure(Error::Kind::BadInput, origin + u", "_s + file.fault);
    return config;
}

Result<Kubeconfig> Kubeconfig::load(const KubeconfigSource &source)
{
    const QString advice = u"Name a kubeconfig with --kubeconfig or the KUBECONFIG variable."_s;
    Kubeconfig merged;
    bool loadedAny = false;
    for (qsizetype position = 0; const QString &path : source.files + source.separateFiles) {
        const bool isSeparate = position++ >= source.files.size();
        if (!isSeparate && !QFileInfo::exists(path)) {
            if (source.mustExist)
                return failure(Error::Kind::BadInput, u"The kubeconfig %1 does not exist."_s.arg(path), advice);
            continue;
        }
        auto config = readFile(path).and_then([&path](const QByteArray &bytes) { return parse(bytes, path); });
        if (!config) {
            merged.faults.append(config.error().message);
            continue;
        }
        loadedAny = true;
        if (isSeparate || source.mustExist)
            pointKubectlAt(path, *config);
        merge(merged, isSeparate ? keptApart(*config, labelOf(path, source.separateFiles)) : *config, path);
    }
    if (loadedAny)
        return merged;
    if (!merged.faults.isEmpty())
        return failure(Error::Kind::BadInput, merged.faults.join(u'\n'), u"Correct the kubeconfig and try again."_s);
    const QString message = u"No kubeconfig was found at %1."_s.arg(source.files.join(u" or "));
    return failure(Error{.kind = Error::Kind::BadInput, .message = message, .advice = advice, .reason = noKubeconfig});
}

QStringList Kubeconfig::shadowsOn(const QString &context) const
{
    const ContextEntry entry = contexts.value(context);
    QStringList notes{shadowed.value(u"context "_s + context), shadowed.value(u"cluster "_s + entry.cluster),
                      shadowed.value(u"user "_s + entry.user)};
    notes.removeAll(QString());
    return notes;
}

} // namespace Pilothouse
