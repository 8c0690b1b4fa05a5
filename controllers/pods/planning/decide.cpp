#include "controllers/pods/planning/decide.h"

#include "controllers/pods/planning/plans.h"
#include "core/base/text.h"

namespace Pilothouse::Consul {
namespace {

using Reach = Gathered::Reach;

const QString agreementLabel = u"Consul"_s;
const QString workloadLabel = u"Workload"_s;
const QString identityLabel = u"Identity"_s;
const QString addressLabel = u"Address"_s;
const QString portsLabel = u"Ports"_s;
const QString healthLabel = u"Health"_s;
const QString destinationsLabel = u"Destinations"_s;
const QString proxyLabel = u"Proxy"_s;

const QString mayBeAnothers = u" It may be another cluster's, so it is removed only if you pick it by itself."_s;

QList<Fact> factsOf(const Gathered &gathered)
{
    const Mapping::Summary &summary = gathered.mapping.summary;
    if (!gathered.pod)
        return {};
    if (gathered.mapping.kind != Mapping::Kind::Mapped)
        return {{addressLabel, gathered.pod->address}};
    return {{workloadLabel, summary.workload},
            {identityLabel, summary.identity},
            {addressLabel, gathered.pod->address},
            {portsLabel, sharedString(summary.ports.join(u' '))},
            {healthLabel, summary.isPassing ? u"passing"_s : u"critical"_s},
            {destinationsLabel, sharedString(summary.destinations.join(u' '))},
            {proxyLabel, summary.proxyMode}};
}

QString nameOf(const ObjectId &entry)
{
    if (entry.type == tokenKind)
        return u"an ACL token"_s;
    return entry.type == instanceKind ? entry.name : entry.type.kind;
}

QString summaryOf(const Plan &plan)
{
    QMap<Verb, QStringList> names;
    for (const Step &step : plan.steps())
        names[step.verb].append(nameOf(step.target));
    const QMap<Verb, QString> phrases{
        {Verb::Create, u"lacks "_s}, {Verb::Update, u"differs on "_s}, {Verb::Delete, u"still holds "_s}};
    QStringList clauses;
    for (auto &&[verb, list] : names.asKeyValueRange()) {
        list.removeDuplicates();
        clauses.append(phrases.value(verb) + listed(list));
    }
    return u"Consul %1."_s.arg(clauses.join(u"; "));
}

bool isRegistered(const Gathered &gathered)
{
    return std::ranges::any_of(gathered.held.keys(), [](const ObjectId &id) { return id.type != tokenKind; });
}

QString agreementOf(const Gathered &gathered, const Plan &plan)
{
    if (gathered.reach != Reach::Read)
        return gathered.reach == Reach::Unconfigured ? QString() : u"unknown"_s;
    if (!gathered.pod)
        return u"orphan"_s;
    const auto isWithheld = [](const Entry &entry) { return entry.body.isEmpty(); };
    if (!isRegistered(gathered))
        return gathered.mapping.kind == Mapping::Kind::Mapped ? u"not registered"_s : QString();
    if (!plan.isEmpty())
        return u"differs"_s;
    return std::ranges::any_of(gathered.mapping.entries, isWithheld) ? u"incomplete"_s : u"agrees"_s;
}

/// Before the faults have had their say.
std::pair<State, QString> verdictOn(const Gathered &gathered, const Work &work)
{
    const Mapping &mapping = gathered.mapping;
    if (!work.plan.isEmpty()) {
        const QString lead = gathered.pod ? work.note : u"There is no such pod here."_s;
        return {State::Drifted, u"%1 %2"_s.arg(lead, summaryOf(work.plan)).trimmed()};
    }
    if (work.isDraining || !gathered.pod)
        return {State::Pending, gathered.pod ? work.note : u"Consul is about to remove its HealthStatus."_s};
    if (mapping.kind != Mapping::Kind::Mapped)
        return {mapping.kind == Mapping::Kind::Outside ? State::Skipped : State::Pending, mapping.why};
    if (gathered.reach == Reach::Unconfigured)
        return {State::Skipped, u"No Consul is configured. This is the mapping that it would get."_s};
    if (gathered.reach == Reach::Failed)
        return {State::Blocked, u"Consul cannot be read, so what it holds for this pod is not known."_s};
    if (gathered.reach == Reach::Hidden) {
        return {State::Blocked,
                u"The token may not read the %1 %2, so what Consul holds for this pod is not known."_s.arg(
                    gathered.hidden.section(u'/', 0, 0), oneLine(gathered.hidden.section(u'/', 1), 80))};
    }
    if (!mapping.summary.isPassing)
        return {State::Pending, u"The pod is not ready, so it is critical in Consul, and gets no traffic."_s};
    return {State::Ready, u"Consul agrees."_s};
}

} // namespace

QStringList columns()
{
    return {agreementLabel, workloadLabel, identityLabel,     addressLabel,
            portsLabel,     healthLabel,   destinationsLabel, proxyLabel};
}

Decision decide(const Gathered &gathered)
{
    const Work work = gathered.reach == Reach::Read ? workFor(gathered) : Work();
    Decision row{{gathered.id}};
    std::tie(row.state, row.message) = verdictOn(gathered, work);
    row.plan = work.plan;
    row.uid = gathered.pod ? gathered.pod->uid : QString();
    row.facts = factsOf(gathered);
    if (gathered.pod && isRegistered(gathered)) {
        const ObjectId workload{
            {u"consul.hashicorp.com"_s, u"ConsulWorkload"_s}, gathered.id.namespaceName, gathered.id.name};
        row.products = {
            {workload, gathered.pod->isReady ? QString() : u"It gets no traffic, as its pod is not ready."_s}};
    }
    if (const QString agreement = agreementOf(gathered, work.plan); !agreement.isEmpty())
        row.facts.prepend({agreementLabel, agreement});
    if (row.state == State::Blocked && gathered.reach == Reach::Failed)
        row.links = {{consulRow, Link::Kind::Source, true}};
    if (!row.plan.isEmpty()) {
        row.isManualOnly = work.isManualOnly;
        row.recheckAfter = 5min; // For a write that Consul has refused.
    }
    if (gathered.reach == Reach::Hidden) {
        row.refusal = std::make_shared<Error>(Error::Kind::Forbidden, row.message);
        row.recheckAfter = 1min;
    }
    if (row.isManualOnly)
        row.message += mayBeAnothers;
    if (row.plan.hasLoss())
        row.message += u" That may be how consul-k8s wants it, so a click asks, and automatic mode leaves it."_s;

    QStringList faults;
    for (const Error &fault : gathered.mapping.faults + work.faults)
        faults.append(u"%1. %2"_s.arg(fault.message, fault.advice).trimmed());
    if (!faults.isEmpty()) {
        row.state = State::Failed;
        row.message = faults.join(u' ');
        row.links = {};
    }
    for (const QString &warning : gathered.mapping.warnings)
        row.message += u' ' + warning;
    return row;
}

} // namespace Pilothouse::Consul
