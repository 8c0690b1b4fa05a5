#include "controllers/pods/injectorflags.h"

#include "controllers/pods/mesh/annotations.h"

#include <QJsonArray>
#include <QProcess>
#include <QRegularExpression>

namespace Pilothouse::Consul {
namespace {

const QString subcommand = u"inject-connect"_s;

/// Those of the script's command that runs the injector.
QStringList wordsOfScript(QString script)
{
    static const QRegularExpression continuation(uR"(\\\r?\n)"_s);
    for (const QString &line : script.remove(continuation).split(u'\n')) {
        const QStringList words = QProcess::splitCommand(QString(line).replace(u'\'', u'"'));
        if (words.contains(subcommand) && !words.first().startsWith(u'#'))
            return words;
    }
    return {};
}

/// No value if the container does not run the injector. Helm's chart runs it through a shell.
std::optional<QStringList> flagsOf(const QJsonValue &container)
{
    const QStringList command =
        container[u"command"].toVariant().toStringList() + container[u"args"].toVariant().toStringList();
    const QStringList words = command.contains(subcommand) ? command : wordsOfScript(command.join(u'\n'));
    if (!words.contains(subcommand))
        return std::nullopt;
    return words.sliced(words.indexOf(subcommand) + 1);
}

/// Reads flags as Go does, and remembers one that it cannot make sense of.
class FlagReader
{
public:
    FlagReader(QStringList words, QJsonArray variables)
        : m_words(std::move(words))
        , m_variables(std::move(variables))
    {
    }

    [[nodiscard]] const QString &unreadable() const { return m_unreadable; }

    bool isOn(const QString &flag, bool fallback)
    {
        const QStringList values = valuesOf(flag, true);
        const std::optional<bool> value = values.isEmpty() ? fallback : parseBool(values.last());
        if (!value)
            m_unreadable = u'-' + flag;
        return value.value_or(fallback);
    }

    QStringList names(const QString &flag)
    {
        const QStringList values = valuesOf(flag, false);
        for (const QString &value : values)
            check(u'-' + flag, value);
        return values;
    }

    QString name(const QString &flag, const QString &fallback)
    {
        const QStringList values = names(flag);
        return values.isEmpty() ? fallback : values.last();
    }

    int port(const QString &flag, int fallback)
    {
        const int port = name(flag, QString::number(fallback)).toInt();
        if (port < 1024 || !isPort(port))
            m_unreadable = u'-' + flag;
        return port;
    }

    QString variable(const QString &name)
    {
        QString value;
        for (const QJsonValue variable : std::as_const(m_variables)) {
            if (variable[u"name"] != name)
                continue;
            value = variable[u"value"].toString();
            if (variable[u"valueFrom"].isObject())
                m_unreadable = name;
        }
        check(name, value);
        return value;
    }

private:
    [[nodiscard]] QStringList valuesOf(const QString &flag, bool isSwitch) const
    {
        QStringList values;
        for (qsizetype i = 0; i < m_words.size(); ++i) {
            const QString &word = m_words.at(i);
            if (const QString key = word.section(u'=', 0, 0); key != u'-' + flag && key != u"--"_s + flag)
                continue;
            if (word.contains(u'='))
                values.append(word.section(u'=', 1));
            else
                values.append(isSwitch ? u"true"_s : m_words.value(++i));
        }
        return values;
    }

    /// Anything but a plain name is for the shell, or kubelet, to expand.
    void check(const QString &what, const QString &value)
    {
        static const QRegularExpression plain(uR"(\A([-\w]*|\*)\z)"_s);
        if (!value.contains(plain))
            m_unreadable = what;
    }

    QStringList m_words;
    QJsonArray m_variables;
    QString m_unreadable;
};

/// Our defaults are those of its flags.
Settings settingsFrom(FlagReader &flags)
{
    Settings settings;
    if (const QStringList allowed = flags.names(u"allow-k8s-namespace"_s); !allowed.isEmpty())
        settings.allowedNamespaces = allowed;
    settings.deniedNamespaces = flags.names(u"deny-k8s-namespace"_s);
    if (flags.isOn(u"enable-partitions"_s, false)) {
        settings.partition = flags.name(u"partition"_s, flags.variable(u"CONSUL_PARTITION"_s));
        settings.partition = settings.consulPartition();
    }
    settings.hasNamespaces = flags.isOn(u"enable-namespaces"_s, settings.hasNamespaces);
    settings.destinationNamespace = flags.name(u"consul-destination-namespace"_s, settings.destinationNamespace);
    settings.mirrorsNamespaces = flags.isOn(u"enable-k8s-namespace-mirroring"_s, settings.mirrorsNamespaces);
    settings.mirroringPrefix = flags.name(u"k8s-namespace-mirroring-prefix"_s, {});
    settings.isTransparent = flags.isOn(u"default-enable-transparent-proxy"_s, settings.isTransparent);
    settings.overwritesProbes = flags.isOn(u"transparent-proxy-default-overwrite-probes"_s, settings.overwritesProbes);
    settings.hasMetrics = flags.isOn(u"default-enable-metrics"_s, settings.hasMetrics);
    settings.scrapePort = flags.port(u"default-prometheus-scrape-port"_s, settings.scrapePort);
    settings.hasTelemetryCollector = flags.isOn(u"enable-telemetry-collector"_s, settings.hasTelemetryCollector);
    settings.authMethod = flags.name(u"acl-auth-method"_s, {});
    settings.isDualStack = flags.variable(u"CONSUL_DUAL_STACK"_s) == u"true";
    return settings;
}

} // namespace

Result<Settings> injectorSettingsIn(const QJsonObject &podSpec)
{
    for (const QJsonValue container : podSpec[u"containers"].toArray()) {
        const std::optional<QStringList> words = flagsOf(container);
        if (!words)
            continue;
        // A word such as $FLAGS may stand for any of them.
        if (std::ranges::any_of(*words, [](const QString &word) { return word.startsWith(u'$'); }))
            return failure(Error::Kind::BadInput, u"its flags come from a variable"_s);
        FlagReader flags(*words, container[u"env"].toArray());
        const Settings settings = settingsFrom(flags);
        if (!flags.unreadable().isEmpty())
            return failure(Error::Kind::BadInput, u"%1 has no plain value"_s.arg(flags.unreadable()));
        return settings;
    }
    return failure(Error::Kind::BadInput, u"no container runs "_s + subcommand);
}

} // namespace Pilothouse::Consul
