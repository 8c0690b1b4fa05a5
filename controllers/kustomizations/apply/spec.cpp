#include "controllers/kustomizations/apply/spec.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

/// kustomize-controller 1.8.2 is of Flux 2.8.
QVersionNumber fluxVersionOf(const QString &image)
{
    static const QRegularExpression tag(uR"(:v1\.(\d+\.\d+))"_s);
    const QRegularExpressionMatch match = tag.match(image);
    return match.hasMatch() ? QVersionNumber::fromString(u"2."_s + match.captured(1)) : QVersionNumber();
}

} // namespace

ApplySpec::ApplySpec(const QJsonObject &kustomization)
{
    const QJsonValue spec = kustomization[u"spec"];
    const auto duration = [&spec](QStringView key) { return parseGoDuration(spec[key].toString()); };
    interval = std::max<Duration>(duration(u"interval").value_or(10min), 1s);
    retryInterval = std::max<Duration>(duration(u"retryInterval").value_or(interval), 1s);
    timeout = std::max<Duration>(duration(u"timeout").value_or(interval - 30s), 30s);
    prunes = spec[u"prune"].toBool();
    forces = spec[u"force"].toBool();
    ignoresFields = !spec[u"ignore"].toArray().isEmpty();

    const QString policy = spec[u"deletionPolicy"].toString(u"MirrorPrune"_s);
    takesItsObjectsAlong = !spec[u"suspend"].toBool() && (policy == u"MirrorPrune" ? prunes : policy != u"Orphan");
    awaitsTheirEnd = policy == u"WaitForTermination";

    checksEverything = spec[u"wait"].toBool();
    for (const QJsonValue check : spec[u"healthChecks"].toArray()) {
        const GroupKind type =
            check[u"apiVersion"].isString() ? typeOf(check) : GroupKind{u"apps"_s, check[u"kind"].toString()};
        healthChecks.append({type, check[u"namespace"].toString(), check[u"name"].toString()});
    }
    for (const QJsonValue rule : spec[u"healthCheckExprs"].toArray()) {
        healthRules.append(
            {typeOf(rule), rule[u"inProgress"].toString(), rule[u"failed"].toString(), rule[u"current"].toString()});
    }

    serviceAccount = spec[u"serviceAccountName"].toString();
    kubeconfigSecret = spec[u"kubeConfig"][u"secretRef"][u"name"].toString();
    kubeconfigKey = spec[u"kubeConfig"][u"secretRef"][u"key"].toString();
    kubeconfigMap = spec[u"kubeConfig"][u"configMapRef"][u"name"].toString();
}

FluxFlags FluxFlags::of(const QJsonObject &deployment, const Profile &assumed)
{
    const QJsonArray containers = deployment[u"spec"][u"template"][u"spec"][u"containers"].toArray();
    QJsonValue manager = containers.at(0);
    for (const QJsonValue container : containers) {
        if (container[u"name"] == "manager"_L1)
            manager = container;
    }
    const QStringList arguments = stringsOf(manager[u"args"]);
    const auto valuesOf = [&arguments](const QString &flag) {
        QStringList values;
        for (qsizetype i = 0; i < arguments.size(); ++i) {
            if (arguments[i].startsWith(flag + u'='))
                values += arguments[i].sliced(flag.size() + 1).split(u',');
            else if (arguments[i] == flag)
                values += arguments.value(i + 1, u"-"_s).startsWith(u'-') ? QStringList{u"true"_s}
                                                                          : arguments[i + 1].split(u',');
        }
        return values;
    };

    FluxFlags flags{assumed};
    if (const QVersionNumber version = fluxVersionOf(manager[u"image"].toString()); !version.isNull())
        flags.profile.version = version;
    const QStringList gates = valuesOf(u"--feature-gates"_s);
    for (const QString &gate : gates.filter(u"StrictPostBuildSubstitutions="))
        flags.profile.strict = gate.endsWith(u"=true");
    flags.addsReadyExpr = gates.contains(u"AdditiveCELDependencyCheck=true");
    flags.confinesReferences = valuesOf(u"--no-cross-namespace-refs"_s).contains(u"true");
    for (const QString &account : valuesOf(u"--default-service-account"_s))
        flags.defaultServiceAccount = account;
    for (const QString &kind : valuesOf(u"--custom-apply-stage-kinds"_s))
        flags.earlyKinds.append({kind.section(u'/', -2, -2), kind.section(u'/', -1)});
    return flags;
}

std::optional<Duration> parseGoDuration(const QString &text)
{
    static const QRegularExpression term(uR"(\G(\d{1,9}(?:\.\d{1,9})?)(ms|s|m|h))"_s);
    static const QMap<QString, Duration> units{{u"ms"_s, 1ms}, {u"s"_s, 1s}, {u"m"_s, 1min}, {u"h"_s, 1h}};
    constexpr Duration longest = 365 * 24h;
    Duration total{};
    qsizetype end = 0;
    for (const QRegularExpressionMatch &match : term.globalMatch(text)) {
        const auto part = std::chrono::round<Duration>(match.captured(1).toDouble() * units.value(match.captured(2)));
        total = std::min(total + part, longest);
        end = match.capturedEnd();
    }
    return end > 0 && end == text.size() ? std::optional(total) : std::nullopt;
}

bool isMarked(const QJsonObject &object, const QString &key, const QString &value)
{
    const auto isIn = [&](QStringView field) {
        return object[u"metadata"][field][keyPrefix + key].toString().compare(value, Qt::CaseInsensitive) == 0;
    };
    return isIn(u"labels") || isIn(u"annotations");
}

} // namespace Pilothouse::Flux
