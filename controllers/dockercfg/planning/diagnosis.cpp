#include "controllers/dockercfg/planning/diagnosis.h"

#include "controllers/dockercfg/objects/image.h"
#include "controllers/dockercfg/objects/names.h"
#include "core/base/text.h"
#include "core/secrets/masking.h"

#include <QJsonDocument>
#include <QRegularExpression>

namespace Pilothouse::Dockercfg {
namespace {

const QString reasonLabel = u"Error"_s;
const QString hostLabel = u"Registry"_s;
const QString secretsLabel = u"Pull Secrets"_s;

struct Advice
{
    QString text;
    bool isUpToTheAccount = false;
    bool needsNewPod = false;
};

bool isAboutSomethingElse(const Pod::FailedPull &failure)
{
    static const QRegularExpression refusal(uR"(\b40[13]\b|unauthori[sz]ed|authoriz|authenticat|denied|basic auth)"_s,
                                            QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression other(
        u"not found|manifest unknown|no such host|i/o timeout|connection refused|x509|no space left|no match for platform"_s,
        QRegularExpression::CaseInsensitiveOption);
    // The image's own name may hold any of those words.
    const QString message = QString(failure.message).remove(failure.image);
    const bool reachedTheRegistry = failure.reason == u"ErrImagePull" || failure.reason == u"ImagePullBackOff";
    return !reachedTheRegistry || (message.contains(other) && !message.contains(refusal));
}

QString coverageText(const Coverage &secret, const ImageName &image)
{
    switch (secret.kind) {
    case Coverage::Kind::Missing:
        return u"missing"_s;
    case Coverage::Kind::Hidden:
        return u"cannot be read by you"_s;
    case Coverage::Kind::Unreadable:
        return u"not a usable pull Secret"_s;
    case Coverage::Kind::Present:
        break;
    }
    return image.isCoveredByAny(secret.urls) ? u"covers it"_s : u"does not cover it"_s;
}

QStringList urlsOf(const QList<Coverage> &secrets)
{
    QStringList urls;
    for (const Coverage &secret : secrets)
        urls += secret.urls;
    return urls;
}

Advice forOtherRegistry(const QList<Coverage> &secrets, const ImageName &image)
{
    if (image.isCoveredByAny(urlsOf(secrets)))
        return {u"It has a login for %1, which Pilothouse does not manage. Check that login."_s.arg(image.host)};
    if (std::ranges::contains(secrets, Coverage::Kind::Hidden, &Coverage::kind))
        return {u"Pilothouse does not manage logins for %1."_s.arg(image.host)};
    return {u"It has no login for %1. If the image is private, it needs a pull Secret of your own."_s.arg(image.host)};
}

Advice forOurRegistry(const Pod &pod, const Verdict &account)
{
    using Kind = Standing::Kind;
    const Standing &standing = account.standing;
    const bool canBeReconciled = !account.decision.plan.isEmpty();
    const bool usesCurrent = standing.pull && pod.pullSecrets.contains(standing.pullName);
    // A pod gets its account's list when it is made, and only if it names no pull Secret itself.
    const auto isTheAccounts = [&pod](const QString &name) {
        return name.startsWith(pullPrefix(pod.serviceAccountOrDefault()));
    };
    if (!pod.pullSecrets.isEmpty() && std::ranges::none_of(pod.pullSecrets, isTheAccounts))
        return {
            u"It names pull Secrets of its own, and so does not use that of %1."_s.arg(pod.serviceAccountOrDefault())};

    if (standing.kind == Kind::Ready || standing.kind == Kind::BoundValid || standing.kind == Kind::RenewalDue) {
        if (usesCurrent)
            return {u"Its pull Secret is in order. Check that %1 may pull this image."_s.arg(
                pod.serviceAccountOrDefault())};
        return {.text = u"It was made before %1. Replace the pod, and the new one gets that."_s.arg(standing.pullName),
                .needsNewPod = true};
    }
    if (canBeReconciled && usesCurrent && standing.brokenAt() == Standing::Break::Pull)
        return {u"Reconcile %1, and kubelet's next try gets the mended Secret."_s.arg(pod.serviceAccountOrDefault()),
                true};
    if (canBeReconciled)
        return {u"Reconcile %1, and then replace the pod."_s.arg(pod.serviceAccountOrDefault()), true};
    if (standing.state() == State::Failed && !account.rotation.isEmpty())
        return {u"Rotate %1, and then replace the pod."_s.arg(pod.serviceAccountOrDefault()), true};
    return {u"%1: %2"_s.arg(pod.serviceAccountOrDefault(), standing.message),
            standing.state() != State::Skipped && standing.kind != Kind::Unknown};
}

} // namespace

Coverage Coverage::of(const Result<QJsonObject> &secret)
{
    if (!secret)
        return {secret.error().kind == Error::Kind::Forbidden ? Kind::Hidden : Kind::Missing};
    QByteArray payload;
    if (secret->value(u"type") == pullType) {
        payload = dataOf(*secret, payloadKey);
    } else if (secret->value(u"type") == "kubernetes.io/dockerconfigjson"_L1) {
        const QJsonDocument config = QJsonDocument::fromJson(dataOf(*secret, u".dockerconfigjson"_s));
        payload = QJsonDocument(config[u"auths"].toObject()).toJson();
    }
    const std::optional<Logins> logins = parsePayload(payload);
    return logins ? Coverage{Kind::Present, logins->keys()} : Coverage{Kind::Unreadable};
}

QStringList podColumns()
{
    return {reasonLabel, hostLabel, secretsLabel};
}

Decision diagnose(const Pod &pod, const QList<Coverage> &secrets, const Verdict &account, const UrlSet &urls)
{
    const Pod::FailedPull &failure = *pod.failedPull;
    const ImageName image(failure.image);
    Advice advice;
    if (isAboutSomethingElse(failure))
        advice = {u"The cause is not its login."_s};
    else if (image.isCoveredByAny(urls.wantedFor(account.standing.pull ? account.standing.pull->urls : QStringList())))
        advice = forOurRegistry(pod, account);
    else if (urls.isUndecided && !image.isCoveredByAny(urlsOf(secrets)))
        advice = {u"Whether %1 is the cluster's own registry is not known. %2"_s.arg(image.host, urls.doubt)};
    else
        advice = forOtherRegistry(secrets, image);

    QStringList coverage;
    for (qsizetype i = 0; i < secrets.size(); ++i)
        coverage.append(u"%1 (%2)"_s.arg(pod.pullSecrets.at(i), coverageText(secrets.at(i), image)));
    const QString error = forDisplay(failure.message.isEmpty() ? failure.reason : failure.message);

    Decision decision{{pod.id, advice.isUpToTheAccount ? State::Blocked : State::Failed}};
    decision.message = u"%1 kubelet says: %2"_s.arg(advice.text, oneLine(error, 600));
    decision.links = {{account.decision.id, Link::Kind::PullSecret, advice.isUpToTheAccount}};
    for (const Product &secret : account.decision.products) {
        if (pod.pullSecrets.contains(secret.id.name))
            decision.links.append(
                {secret.id, Link::Kind::PullSecret, advice.isUpToTheAccount && !secret.lack.isEmpty()});
    }
    if (advice.needsNewPod)
        decision.next = {u"Replace the pod."_s, {}, true};
    decision.listed = false;
    decision.uid = pod.uid;
    decision.facts = {{reasonLabel, failure.reason},
                      {hostLabel, image.host},
                      {secretsLabel, coverage.isEmpty() ? u"none"_s : coverage.join(u", ")},
                      {u"Image"_s, failure.image},
                      {u"Account"_s, pod.serviceAccountOrDefault()}};
    return decision;
}

} // namespace Pilothouse::Dockercfg
