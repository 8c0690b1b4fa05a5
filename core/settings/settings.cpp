#include "core/settings/settings.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/settings/tuning.h"
#include "core/yaml/reader.h"

#include <QCryptographicHash>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QStandardPaths>

namespace Pilothouse {
namespace {

const QMap<Appearance, QString> appearanceNames{
    {Appearance::System, u"system"_s}, {Appearance::Light, u"light"_s}, {Appearance::Dark, u"dark"_s}};

std::unexpected<Error> badFile(const QString &path, const QString &problem)
{
    return failure(Error::Kind::BadInput, u"%1, %2."_s.arg(path, problem),
                   u"Correct the settings file, or move it away."_s);
}

/// Read as YAML, of which JSON is a part: that gives line numbers, and takes comments and byte-order marks.
Result<Yaml::Document> readDocument(const QString &path)
{
    const Result<QByteArray> bytes = QFileInfo::exists(path) ? readFile(path) : QByteArray();
    if (!bytes)
        return failure(bytes.error());
    const auto documents = Yaml::read(*bytes);
    if (!documents)
        return badFile(path, documents.error().message);
    return documents->value(0, {QJsonObject(), {}});
}

/// Or the name of one that is not text.
std::expected<TunableValues, QString> optionsFrom(const QJsonValue &json)
{
    TunableValues options;
    for (const QString &name : json.toObject().keys()) {
        if (!json[name].isString())
            return std::unexpected(name);
        options.insert(name, json[name].toString());
    }
    return options;
}

Preferences preferencesFrom(const QJsonValue &json)
{
    return {.context = json[u"context"].toString(),
            .namespaceName = json[u"namespace"].toString(),
            .view = json[u"view"].toString(),
            .geometry = QByteArray::fromBase64(json[u"geometry"].toString().toLatin1()),
            .panelWidth = json[u"panelWidth"].toInt(),
            .notifies = json[u"notifies"].toBool(),
            .colors = optionsFrom(json[u"colors"]).value_or(TunableValues()),
            .kubeconfigs = json[u"kubeconfigs"].toVariant().toStringList(),
            .favouriteKinds = json[u"favouriteKinds"].isArray()
                                  ? std::optional(json[u"favouriteKinds"].toVariant().toStringList())
                                  : std::nullopt,
            .fleet = json[u"fleet"].toVariant().toStringList()};
}

QStringList warningsAbout(const Yaml::Document &document, const QString &path, const QList<Tunable> &tunables)
{
    QStringList optionNames;
    for (const Tunable &tunable : tunables)
        optionNames.append(tunable.name);
    QStringList warnings;
    const auto warn = [&](const QString &place, const QString &name, const QString &advice) {
        const int line = document.lines.value(place + name, document.line);
        warnings.append(u"%1, line %2: \"%3\" is not known here, and is ignored. %4"_s.arg(path, QString::number(line),
                                                                                           oneLine(name, 80), advice));
    };
    const auto check = [&](const QJsonValue &object, const QString &place, const QStringList &keys) {
        for (const QString &name : object[u"options"].toObject().keys()) {
            if (optionNames.contains(name))
                continue;
            const QString nearest = nearestName(name, optionNames);
            warn(place + u"options."_s, name,
                 nearest.isEmpty() ? u"See pilothouse --help."_s : u"Did you mean \"%1\"?"_s.arg(nearest));
        }
        // A key that is like nothing may be a later release's.
        for (const QString &name : object.toObject().keys()) {
            if (optionNames.contains(name))
                warn(place, name, u"It belongs under \"options\"."_s);
            else if (const QString nearest = nearestName(name, keys); !nearest.isEmpty() && nearest != name)
                warn(place, name, u"Did you mean \"%1\"?"_s.arg(nearest));
        }
    };
    check(document.value, {},
          u"version appearance window unlocked repositories options contexts clusters"_s.split(u' '));
    for (const QString &list : {u"contexts"_s, u"clusters"_s}) {
        const QJsonArray entries = document.value[list].toArray();
        for (qsizetype i = 0; i < entries.size(); ++i)
            check(entries[i], u"%1[%2]."_s.arg(list).arg(i), u"context server fingerprint options"_s.split(u' '));
    }
    return warnings;
}

Result<Settings> fromDocument(const Yaml::Document &document, const QString &path)
{
    const QJsonValue &json = document.value;
    const auto mustBe = [&](const QString &key, const QString &form) {
        return badFile(path, u"line %1: %2 must be %3"_s.arg(QString::number(document.lines.value(key, 1)), key, form));
    };
    if (!json.isObject())
        return mustBe(u"the whole file"_s, u"a JSON object"_s);
    if (json[u"version"].toInt() > Settings::formatVersion)
        return failure(Error::Kind::BadInput, u"%1 is from a newer Pilothouse."_s.arg(path),
                       u"Upgrade, or move it away."_s);
    const std::tuple<QString, QJsonValue::Type, QString> shapes[] = {
        {u"version"_s, QJsonValue::Double, u"a number"_s}, {u"appearance"_s, QJsonValue::String, u"text"_s},
        {u"unlocked"_s, QJsonValue::Array, u"a list"_s},   {u"repositories"_s, QJsonValue::Array, u"a list"_s},
        {u"contexts"_s, QJsonValue::Array, u"a list"_s},   {u"options"_s, QJsonValue::Object, u"an object"_s},
        {u"window"_s, QJsonValue::Object, u"an object"_s}, {u"clusters"_s, QJsonValue::Array, u"a list"_s}};
    for (const auto &[key, type, form] : shapes) {
        if (!json[key].isUndefined() && json[key].type() != type)
            return mustBe(key, form);
    }

    Settings settings;
    settings.appearance = appearanceNames.key(json[u"appearance"].toString(), Appearance::System);
    settings.window = preferencesFrom(json[u"window"]);
    for (const QJsonValue entry : json[u"unlocked"].toArray())
        settings.unlocks.append(
            {entry[u"server"].toString(), entry[u"identity"].toString(), entry[u"fingerprint"].toString()});
    for (const QJsonValue entry : json[u"repositories"].toArray()) {
        settings.repositories.append({entry[u"folder"].toString(), entry[u"entry"].toString(),
                                      entry[u"root"].toString(), entry[u"sources"].toVariant().toStringList()});
    }
    const auto general = optionsFrom(json[u"options"]);
    if (!general)
        return mustBe(u"options."_s + general.error(), u"text"_s);
    settings.options = *general;
    for (const QJsonValue entry : json[u"contexts"].toArray()) {
        const auto own = optionsFrom(entry[u"options"]);
        if (!own)
            return mustBe(u"contexts"_s, u"a list in which the option %1 is text"_s.arg(own.error()));
        settings.contexts.append({entry[u"context"].toString(), entry[u"server"].toString(), *own});
    }
    for (const QJsonValue entry : json[u"clusters"].toArray()) {
        const auto own = optionsFrom(entry[u"options"]);
        if (!own)
            return mustBe(u"clusters"_s, u"a list in which the option %1 is text"_s.arg(own.error()));
        settings.clusters.append({{entry[u"server"].toString(), entry[u"fingerprint"].toString()}, *own});
    }

    return settings;
}

QJsonObject optionsJson(const TunableValues &options)
{
    QJsonObject json;
    for (const auto &[name, value] : options.asKeyValueRange())
        json[name] = value;
    return json;
}

QJsonObject withPreferences(QJsonObject json, const Preferences &preferences)
{
    json[u"context"] = preferences.context;
    json[u"namespace"] = preferences.namespaceName;
    json[u"view"] = preferences.view;
    json[u"geometry"] = QString::fromLatin1(preferences.geometry.toBase64());
    json[u"panelWidth"] = preferences.panelWidth;
    json[u"notifies"] = preferences.notifies;
    json[u"colors"] = optionsJson(preferences.colors);
    json[u"kubeconfigs"] = QJsonArray::fromStringList(preferences.kubeconfigs);
    json[u"fleet"] = QJsonArray::fromStringList(preferences.fleet);
    if (preferences.favouriteKinds)
        json[u"favouriteKinds"] = QJsonArray::fromStringList(*preferences.favouriteKinds);
    return json;
}

bool isFor(const ContextOptions &entry, const ContextConfig &config)
{
    return entry.context == config.name && entry.server == config.server.toString();
}

} // namespace

ClusterKey ClusterKey::of(const ContextConfig &config)
{
    const ClusterEntry &entry = config.cluster;
    QCryptographicHash fingerprint(QCryptographicHash::Sha256);
    fingerprint.addData(entry.authority.load().value_or(QByteArray()));
    fingerprint.addData(entry.tlsServerName.toUtf8());
    fingerprint.addData(QUrl(entry.proxyUrl).toEncoded(QUrl::RemoveUserInfo));
    return {config.server.toString(), QString::fromLatin1(fingerprint.result().toHex())};
}

QString Settings::defaultPath()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + u"/pilothouse/settings.json"_s;
}

Result<Settings> Settings::load(const QString &path, const QList<Tunable> &tunables)
{
    const Result<Yaml::Document> document = readDocument(path);
    if (!document)
        return failure(document.error());
    Result<Settings> settings = fromDocument(*document, path);
    if (settings)
        settings->warnings = warningsAbout(*document, path, tunables);
    return settings;
}

Result<> Settings::update(const QString &path, const std::function<void(Settings &)> &change)
{
    const Result<Yaml::Document> document = readDocument(path);
    Result<Settings> settings = document ? fromDocument(*document, path) : failure(document.error());
    if (!settings)
        return failure(settings.error());
    change(*settings);

    QJsonArray unlocks;
    for (const Unlock &unlock : std::as_const(settings->unlocks))
        unlocks.append(QJsonObject{
            {u"server"_s, unlock.server}, {u"identity"_s, unlock.identity}, {u"fingerprint"_s, unlock.fingerprint}});
    QJsonArray repositories;
    for (const RecentRepository &repository : std::as_const(settings->repositories)) {
        repositories.append(QJsonObject{{u"folder"_s, repository.folder},
                                        {u"entry"_s, repository.entry},
                                        {u"root"_s, repository.root},
                                        {u"sources"_s, QJsonArray::fromStringList(repository.sources)}});
    }
    QJsonArray contexts;
    for (const ContextOptions &entry : std::as_const(settings->contexts)) {
        contexts.append(QJsonObject{
            {u"context"_s, entry.context}, {u"server"_s, entry.server}, {u"options"_s, optionsJson(entry.options)}});
    }
    QJsonArray clusters;
    for (const auto &[cluster, options] : std::as_const(settings->clusters)) {
        clusters.append(QJsonObject{{u"server"_s, cluster.server},
                                    {u"fingerprint"_s, cluster.fingerprint},
                                    {u"options"_s, optionsJson(options)}});
    }
    QJsonObject json = document->value.toObject();
    json[u"version"] = formatVersion;
    json[u"appearance"] = appearanceNames.value(settings->appearance);
    if (settings->window != preferencesFrom(json.value(u"window")))
        json[u"window"] = withPreferences(json.value(u"window").toObject(), settings->window);
    json[u"unlocked"] = unlocks;
    json[u"repositories"] = repositories.isEmpty() ? QJsonValue::Undefined : QJsonValue(repositories);
    json[u"options"] = optionsJson(settings->options);
    json[u"contexts"] = contexts.isEmpty() ? QJsonValue::Undefined : QJsonValue(contexts);
    json[u"clusters"] = clusters.isEmpty() ? QJsonValue::Undefined : QJsonValue(clusters);

    QDir().mkpath(QFileInfo(path).absolutePath());
    return saveFile(path, QJsonDocument(json).toJson());
}

TunableValues Settings::ownOptionsOf(const ContextConfig &config) const
{
    const auto found = std::ranges::find_if(contexts, [&config](const auto &entry) { return isFor(entry, config); });
    return found == contexts.end() ? TunableValues() : found->options;
}

TunableValues Settings::optionsFor(const ContextConfig &config, const QList<Tunable> &tunables) const
{
    QStringList approvalNames;
    for (const Tunable &tunable : tunables) {
        if (tunable.reach == Tunable::Reach::Cluster)
            approvalNames.append(tunable.name);
    }

    TunableValues all = options;
    for (const QString &name : approvalNames)
        all.insert(unconfirmedName(name), all.take(name));
    all.insert(ownOptionsOf(config));
    if (const auto own = std::ranges::find(clusters, ClusterKey::of(config), &ClusterOptions::cluster);
        own != clusters.end()) {
        for (const QString &name : approvalNames)
            all.insert(name, joinedValues(all.value(name), own->options.value(name)));
    }
    return all;
}

void Settings::setOptionsFor(const ContextConfig &config, const TunableValues &changed)
{
    const auto found = std::ranges::find_if(contexts, [&config](const auto &entry) { return isFor(entry, config); });
    if (found == contexts.end())
        contexts.append({config.name, config.server.toString(), changed});
    else
        found->options.insert(changed);
}

void Settings::approve(const ClusterKey &cluster, const QString &name, const QString &value)
{
    const auto found = std::ranges::find(clusters, cluster, &ClusterOptions::cluster);
    TunableValues &own = (found == clusters.end() ? clusters.emplaceBack(cluster) : *found).options;
    own.insert(name, joinedValues(own.value(name), value));
}

QString renderCacheFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + u"/pilothouse/renders"_s;
}

QString sourceCacheFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + u"/pilothouse/sources"_s;
}

QString logFileIn(const QString &stateFolder)
{
    return stateFolder + u"/pilothouse.log"_s;
}

QString stateFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericStateLocation) + u"/pilothouse"_s;
}

} // namespace Pilothouse
