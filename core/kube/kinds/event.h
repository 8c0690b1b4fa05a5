#pragma once

#include "core/kube/watch/list.h"

namespace Pilothouse {

/// A Kubernetes Event, read through the core API, which serves both its old and its new form.
struct Event : Object
{
    Event(const GroupKind &type, const QJsonObject &json);

    /// The Events of one object. By UID, so that those of an earlier object of the same name stay out.
    static Query about(const ObjectId &id, const QString &uid);

    bool isWarning = false;
    ObjectId subject;
    QString subjectUid;
    QString reason;
    QString message;
    int count = 1;
    QDateTime lastSeen;
};

} // namespace Pilothouse
