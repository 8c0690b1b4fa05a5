#pragma once

// To give a kind its own sentence, write a rule for it, and enter that in the table in finding.cpp.

#include "core/health/finding.h"

#include <QJsonArray>

namespace Pilothouse::Rules {

/// The parts of an object that the rules look at.
struct Subject
{
    explicit Subject(const QJsonObject &object);

    /// One that is not there is Unknown, and has no type.
    [[nodiscard]] Condition condition(const QString &type) const;
    [[nodiscard]] bool is(const QString &type) const { return condition(type).status == Condition::Status::True; }
    [[nodiscard]] bool isNot(const QString &type) const { return condition(type).status == Condition::Status::False; }

    QJsonValue whole;
    QJsonValue metadata;
    QJsonValue spec;
    QJsonValue status;
};

using Rule = void (*)(const Subject &subject, Finding &finding);

/// With one full stop at its end.
QString asSentence(const QString &text);
/// Sets the trouble to \a lead, followed by what the condition says, and dates it.
void blameOn(const Condition &condition, const QString &lead, Finding &finding);

// conditions.cpp
void checkConditions(const Subject &subject, Finding &finding);
void checkDeletion(const Subject &subject, Finding &finding);

// pods.cpp
void checkPod(const Subject &subject, Finding &finding);

// workloads.cpp
void checkWorkload(const Subject &subject, Finding &finding);
void checkJob(const Subject &subject, Finding &finding);
/// \a refusal is the API server's.
void noteRefusedPods(const QString &refusal, Finding &finding);

// infrastructure.cpp
void checkNode(const Subject &subject, Finding &finding);
void checkNamespace(const Subject &subject, Finding &finding);
void checkClaim(const Subject &subject, Finding &finding);
void checkService(const Subject &subject, Finding &finding);
void checkApiService(const Subject &subject, Finding &finding);
void checkWebhooks(const Subject &subject, Finding &finding);
Suspect serviceOfWebhook(const QString &webhook, const QString &namespaceName, const QString &name);

// secretmakers.cpp
void checkExternalSecret(const Subject &subject, Finding &finding);
void checkSecretStore(const Subject &subject, Finding &finding);
void checkCertificate(const Subject &subject, Finding &finding);
void checkIssuer(const Subject &subject, Finding &finding);

} // namespace Pilothouse::Rules
