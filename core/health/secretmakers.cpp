#include "core/health/rules.h"

#include "core/objects/kinds.h"

namespace Pilothouse::Rules {
namespace {

/// Both operators have one kind in a namespace, and one for the cluster.
Suspect backendOf(const ObjectId &user, const QJsonValue &reference, const QString &usualKind)
{
    const GroupKind type{reference[u"group"].toString(user.type.group), reference[u"kind"].toString(usualKind)};
    const QString namespaceName = type.kind.contains(u"Cluster") ? QString() : user.namespaceName;
    return {{type, namespaceName, reference[u"name"].toString()}, Link::Kind::Uses, Suspect::Absence::Fatal};
}

} // namespace

void checkExternalSecret(const Subject &subject, Finding &finding)
{
    const QString secret = subject.spec[u"target"][u"name"].toString(finding.id.name);
    finding.products = {{secretKind, finding.id.namespaceName, secret}};
    if (!subject.isNot(u"Ready"_s))
        return;
    blameOn(subject.condition(u"Ready"_s), u"It cannot fetch the Secret %1 from its store"_s.arg(secret), finding);
    // Its condition is vague on purpose.
    finding.needsEvents = true;
    if (const QJsonValue store = subject.spec[u"secretStoreRef"]; store[u"name"].isString())
        finding.suspects.append(backendOf(finding.id, store, u"SecretStore"_s));
    finding.next = NextStep::with(u"Check that the store has the keys that it names."_s, u"describe"_s, finding.id);
}

void checkSecretStore(const Subject &subject, Finding &finding)
{
    if (!subject.isNot(u"Ready"_s))
        return;
    blameOn(subject.condition(u"Ready"_s), u"The secret store cannot be used"_s, finding);
    finding.needsEvents = true;
    finding.next =
        NextStep::with(u"Check its credentials, and that its provider can be reached."_s, u"describe"_s, finding.id);
}

void checkCertificate(const Subject &subject, Finding &finding)
{
    finding.products = {{secretKind, finding.id.namespaceName, subject.spec[u"secretName"].toString()}};
    if (!subject.isNot(u"Ready"_s) && !subject.isNot(u"Issuing"_s))
        return;
    const QString lead =
        subject.is(u"Ready"_s) ? u"The certificate cannot be renewed"_s : u"The certificate is not issued"_s;
    blameOn(subject.condition(subject.isNot(u"Issuing"_s) ? u"Issuing"_s : u"Ready"_s), lead, finding);
    finding.grace = subject.is(u"Issuing"_s) ? 2min : 0min;
    finding.suspects.append(backendOf(finding.id, subject.spec[u"issuerRef"], u"Issuer"_s));
    finding.next = NextStep::with(u"Its latest request says what the issuer has answered."_s, u"describe"_s,
                                  {{finding.id.type.group, u"CertificateRequest"_s}, finding.id.namespaceName, {}});
}

void checkIssuer(const Subject &subject, Finding &finding)
{
    if (!subject.isNot(u"Ready"_s))
        return;
    blameOn(subject.condition(u"Ready"_s), u"The issuer cannot sign"_s, finding);
    finding.next = NextStep::with(u"Check its account or its key, and that its server can be reached."_s, u"describe"_s,
                                  finding.id);
}

} // namespace Pilothouse::Rules
