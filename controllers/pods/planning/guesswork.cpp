#include "controllers/pods/planning/guesswork.h"

#include "core/base/text.h"

namespace Pilothouse::Consul {
namespace {

/// A field of an entry, in either API, that the mesh's settings decide.
struct Governed
{
    QString noun;
    QString path;
    QList<Setting> settings;
};

const QList<Governed> &governedFields()
{
    using enum Setting;
    const auto proxy = [](const QString &field) { return u"Service.Proxy."_s + field; };
    const auto bootstrap = [](const QString &field) { return u"data.bootstrapConfig."_s + field; };
    static const QList<Governed> fields{
        {u"proxy mode"_s, proxy(u"Mode"_s), {Transparent}},
        {u"proxy mode"_s, u"data.dynamicConfig.mode"_s, {Transparent}},
        {u"virtual address"_s, u"Service.TaggedAddresses"_s, {Transparent}},
        {u"exposed probes"_s, proxy(u"Expose"_s), {Transparent, Probes}},
        {u"exposed probes"_s, u"data.dynamicConfig.exposeConfig"_s, {Transparent, Probes}},
        {u"metrics setting"_s, proxy(u"Config.envoy_prometheus_bind_addr"_s), {Metrics, ScrapePort}},
        {u"metrics setting"_s, bootstrap(u"prometheusBindAddr"_s), {Metrics, ScrapePort}},
        {u"telemetry setting"_s, proxy(u"Config.envoy_telemetry_collector_bind_socket_dir"_s), {Collector}},
        {u"telemetry setting"_s, bootstrap(u"telemetryCollectorBindSocketDir"_s), {Collector}},
        {u"local address"_s, proxy(u"LocalServiceAddress"_s), {DualStack}},
    };
    return fields;
}

} // namespace

QString lossByGuessing(const Step &step, const Gathered &gathered)
{
    // A V2 proxy with no configuration runs all the same, so its first one is a rewrite too.
    const bool configuresARunningProxy =
        step.verb == Verb::Create && step.target.type == proxyKind
        && gathered.held.contains({workloadKind, step.target.namespaceName, step.target.name});
    if (step.verb != Verb::Update && !configuresARunningProxy)
        return {};

    const auto changes = [&step](const QString &path) {
        return fieldAt(step.before, path.split(u'.')) != fieldAt(step.after, path.split(u'.'));
    };
    const auto isGuessed = [&gathered](Setting setting) { return gathered.guesswork.settings.contains(setting); };
    QStringList lost;
    for (const Governed &field : governedFields()) {
        if (std::ranges::any_of(field.settings, isGuessed) && changes(field.path))
            lost.append(field.noun);
    }
    // Only consul-k8s writes these, for Consul Enterprise.
    if (changes(u"Service.Ports"_s))
        lost.append(u"named ports"_s);
    return lost.isEmpty() ? QString() : u"the present "_s + listed(lost, 6);
}

} // namespace Pilothouse::Consul
