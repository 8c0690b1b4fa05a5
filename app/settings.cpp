#include "app/settings.h"

#include "core/base/files.h"
#include "core/yaml/reader.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QStandardPaths>

namespace Pilothouse {
namespace {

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
            .kubeconfigs = json[u"kubeconfigs"].toVariant().toStringList()};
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
        {u"window"_s, QJsonValue::Object, u"an object"_s}};
    for (const auto &[key, type, form] : shapes) {
        if (!json[key].isUndefined() && json[key].type() != type)
            return mustBe(key, form);
    }

    Settings settings;
    settings.appearance = json[u"appearance"].toString(settings.appearance);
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
    return json;
}

bool isFor(const ContextOptions &entry, const ContextConfig &config)
{
    return entry.context == config.name && entry.server == config.server.toString();
}

} // namespace

QString Settings::defaultPath()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + u"/pilothouse/settings.json"_s;
}

Result<Settings> Settings::load(const QString &path)
{
    return readDocument(path).and_then(
        [&path](const Yaml::Document &document) { return fromDocument(document, path); });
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
    QJsonObject json = document->value.toObject();
    json[u"version"] = formatVersion;
    json[u"appearance"] = settings->appearance;
    if (settings->window != preferencesFrom(json.value(u"window")))
        json[u"window"] = withPreferences(json.value(u"window").toObject(), settings->window);
    json[u"unlocked"] = unlocks;
    json[u"repositories"] = repositories.isEmpty() ? QJsonValue::Undefined : QJsonValue(repositories);
    json[u"options"] = optionsJson(settings->options);
    json[u"contexts"] = contexts.isEmpty() ? QJsonValue::Undefined : QJsonValue(contexts);

    QDir().mkpath(QFileInfo(path).absolutePath());
    return saveFile(path, QJsonDocument(json).toJson());
}

TunableValues Settings::ownOptionsOf(const ContextConfig &config) const
{
    const auto found = std::ranges::find_if(contexts, [&config](const auto &entry) { return isFor(entry, config); });
    return found == contexts.end() ? TunableValues() : found->options;
}

TunableValues Settings::optionsFor(const ContextConfig &config) const
{
    TunableValues all = options;
    all.insert(ownOptionsOf(config));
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

QString renderCacheFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + u"/pilothouse/renders"_s;
}

QString stateFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericStateLocation) + u"/pilothouse"_s;
}

} // namespace Pilothouse
