#include "core/health/rules.h"

#include "core/base/text.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Rules {

Subject::Subject(const QJsonObject &object)
    : whole(object)
    , metadata(object[u"metadata"])
    , spec(object[u"spec"])
    , status(object[u"status"])
{
}

Condition Subject::condition(const QString &type) const
{
    for (const QJsonValue entry : status[u"conditions"].toArray()) {
        if (entry[u"type"] == type)
            return Condition::fromJson(type, entry.toObject());
    }
    return {};
}

QString asSentence(const QString &text)
{
    return text.endsWith(u'.') ? text : text + u'.';
}

void blameOn(const Condition &condition, const QString &lead, Finding &finding)
{
    const QString words = oneLine(condition.message.isEmpty() ? condition.reason : condition.message, 600);
    finding.trouble = asSentence(words.isEmpty() ? lead : lead + u": "_s + words);
    finding.since = condition.lastTransition;
}

void checkConditions(const Subject &subject, Finding &finding)
{
    using enum Condition::Status;
    struct Sign
    {
        QString type;
        Condition::Status bad;
        QString lead;
    };
    // The most telling first.
    static const QList<Sign> signs{{u"Failed"_s, True, u"It has failed"_s},
                                   {u"Stalled"_s, True, u"It has stalled"_s},
                                   {u"Synced"_s, False, u"It is not in sync"_s},
                                   {u"Accepted"_s, False, u"It is not accepted"_s},
                                   {u"NamesAccepted"_s, False, u"Its names are not accepted"_s},
                                   {u"Programmed"_s, False, u"It is not programmed"_s},
                                   {u"Ready"_s, False, u"It is not ready"_s},
                                   {u"Available"_s, False, u"It is not available"_s},
                                   {u"Healthy"_s, False, u"It is not healthy"_s},
                                   {u"Degraded"_s, True, u"It is degraded"_s},
                                   {u"Ready"_s, Unknown, u"It is not ready yet"_s},
                                   {u"Reconciling"_s, True, u"It is not ready yet"_s}};
    finding.troubleIfHeld = u"Something that it owns is not ready."_s;
    for (const Sign &sign : signs) {
        if (const Condition condition = subject.condition(sign.type);
            !condition.type.isEmpty() && condition.status == sign.bad) {
            blameOn(condition, sign.lead, finding);
            return;
        }
    }
}

void checkDeletion(const Subject &subject, Finding &finding)
{
    const QStringList finalizers = subject.metadata[u"finalizers"].toVariant().toStringList();
    finding.since = timeFromJson(subject.metadata[u"deletionTimestamp"]);
    finding.grace = finding.id.type == podKind ? 1min : 10s;
    finding.isOutage = false;
    finding.isSymptom = false;
    finding.needsEvents = false;
    finding.log.reset();
    finding.suspects.removeIf([](const Suspect &suspect) { return suspect.id.type != nodeKind; });
    if (finalizers.isEmpty()) {
        finding.trouble = u"It is terminating."_s;
        return;
    }
    finding.trouble = u"Its deletion is held by the finalizer %1."_s.arg(listed(finalizers));
    finding.likeness = u"finalizer "_s + finalizers.join(u' ');
    const QString advice =
        u"Bring back the controller that owns the finalizer. If that is gone for good, remove the finalizer by hand, and clean up what it would have."_s;
    finding.next = NextStep::with(advice, u"edit"_s, finding.id);
}

} // namespace Pilothouse::Rules
