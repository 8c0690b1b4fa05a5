#include "controllers/kustomizations/status/advice.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

bool fetches(const FluxObject &object)
{
    return object.isSource() || object.id.type.group == imageGroup;
}

bool cannotSignIn(const Condition &failure)
{
    static const QRegularExpression words(
        uR"(\b40[13]\b|unauthorized|authenticat|\bdenied\b|invalid credentials|knownhosts)"_s,
        QRegularExpression::CaseInsensitiveOption);
    return failure.reason == u"AuthenticationFailed" || failure.message.contains(words);
}

bool lacksVersion(const Condition &failure)
{
    static const QRegularExpression words(
        u"no '.*' chart with version|no chart (version|name) found|no match found for semver|MANIFEST_UNKNOWN"
        "|couldn't find remote ref|reference not found|could not locate a version|unable to determine latest"_s);
    return failure.message.contains(words);
}

} // namespace

QString leadFor(const FluxObject &object, const Condition &failure)
{
    if (!fetches(object))
        return {};
    if (lacksVersion(failure))
        return u"There is no such version: "_s;
    return cannotSignIn(failure) ? u"It cannot sign in: "_s : QString();
}

NextStep nextStepFor(const FluxObject &object)
{
    const Condition failure = object.lastFailure().value_or(Condition());
    const auto events = [&object](const QString &advice) { return NextStep::with(advice, u"describe"_s, object.id); };
    if (object.suspended)
        return {u"Resume it, once it is clear why it was suspended."_s};
    if (object.isHeldByFinalizer())
        return NextStep::with(u"Bring back the controller that owns the finalizer, or remove that by hand."_s,
                              u"edit"_s, object.id);
    if (object.hasUsedUpRetries())
        return {
            u"Its retries are used up. Mend the cause, and then Reset to give it new ones, or Force one upgrade."_s};
    if (fetches(object) && lacksVersion(failure))
        return events(u"Publish that version, or ask for one that exists."_s);
    if (fetches(object) && cannotSignIn(failure))
        return events(u"Renew the credentials in the Secret that it names, and ask Flux to reconcile."_s);
    if (failure.reason == u"BuildFailed" || failure.reason == u"ValuesError")
        return events(u"Mend it in Git. With the repository open here, this names the file and the line."_s);
    if (failure.reason == u"DependencyNotReady")
        return events(u"Correct its dependsOn in Git."_s);
    return events(u"If the cause has passed, ask Flux to reconcile."_s);
}

} // namespace Pilothouse::Flux
