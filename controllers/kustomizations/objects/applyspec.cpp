#include "controllers/kustomizations/objects/applyspec.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace Pilothouse::Flux {

ApplySpec::ApplySpec(const QJsonValue &spec)
{
    const auto duration = [&spec](QStringView key) { return parseGoDuration(spec[key].toString()); };
    interval = std::max<Duration>(duration(u"interval").value_or(10min), 1s);
    retryInterval = std::max<Duration>(duration(u"retryInterval").value_or(interval), 1s);
    timeout = std::max<Duration>(duration(u"timeout").value_or(interval - 30s), 30s);
    prunes = spec[u"prune"].toBool();
    forces = spec[u"force"].toBool();
    ignoresFields = !spec[u"ignore"].toArray().isEmpty();

    const QString policy = spec[u"deletionPolicy"].toString(u"MirrorPrune"_s);
    prunesOnDeletion = !spec[u"suspend"].toBool() && (policy == u"MirrorPrune" ? prunes : policy != u"Orphan");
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

QString goDurationText(Duration duration)
{
    const std::chrono::hh_mm_ss parts(std::max(duration, Duration()));
    if (duration > 0s && duration < 1s)
        return u"%1ms"_s.arg(parts.subseconds().count());
    QString text = u"%1s"_s.arg(std::chrono::duration<double>(parts.seconds() + parts.subseconds()).count());
    if (duration >= 1min)
        text.prepend(u"%1m"_s.arg(parts.minutes().count()));
    if (duration >= 1h)
        text.prepend(u"%1h"_s.arg(parts.hours().count()));
    return text;
}

} // namespace Pilothouse::Flux
