#include "controllers/kustomizations/objects/wording.h"

#include "controllers/kustomizations/objects/fluxobject.h"
#include "core/base/text.h"

namespace Pilothouse::Flux {

QString nameFor(const ObjectId &id, const ObjectId &reader)
{
    const QString name = id.namespaceName == reader.namespaceName ? id.name : id.path();
    return id.type == kustomizationKind ? name : id.type.kind + u' ' + name;
}

QString waitPhrase(const ObjectId &waiter, const ObjectId &cause, qsizetype distance, const CauseIndex &causes)
{
    constexpr qsizetype mostNamed = 3;
    const qsizetype between = distance - 1;
    if (between <= 0)
        return u"Waits for "_s + nameFor(cause, waiter);
    QStringList names;
    for (const ObjectId &id : causes.stepsFrom(waiter, between > mostNamed ? mostNamed - 1 : between))
        names.append(nameFor(id, waiter));
    if (between > names.size())
        names.append(u"%1 more"_s.arg(between - names.size()));
    return u"Waits, through %1, for %2"_s.arg(listed(names), nameFor(cause, waiter));
}

QString loopPhrase(const QList<ObjectId> &loop)
{
    QStringList names;
    for (const ObjectId &member : loop)
        names.append(nameFor(member, loop.first()));
    if (loop.last() != loop.first())
        names << u"…"_s << names.first();
    return names.join(u" → ");
}

} // namespace Pilothouse::Flux
