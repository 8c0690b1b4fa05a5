#include "ui/tabs/objectstatus.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace Pilothouse {
namespace {

/// "Ready replicas" for readyReplicas, and "Pod IP" for podIP.
QString labelOfField(const QString &key)
{
    static const QRegularExpression boundary(u"(?<=[a-z])(?=[A-Z])"_s);
    QStringList words = key.split(boundary);
    for (QString &word : words)
        word = word.isUpper() ? word : word.toLower();
    const QString label = words.join(u' ');
    return label.left(1).toUpper() + label.mid(1);
}

QString containerStateIn(const QJsonValue &states)
{
    if (states[u"running"].isObject())
        return u"Running"_s;
    const QJsonValue ending = states[u"terminated"];
    const QJsonValue state = ending.isObject() ? ending : states[u"waiting"];
    QString text = state[u"reason"].toString();
    if (ending.isObject())
        text += u", with status %1"_s.arg(ending[u"exitCode"].toInt());
    if (const QString message = state[u"message"].toString(); !message.isEmpty())
        text += u": "_s + message;
    return text;
}

} // namespace

ObjectStatus ObjectStatus::of(const QJsonObject &object)
{
    ObjectStatus status;
    const QJsonObject fields = object[u"status"].toObject();
    if (const QJsonValue node = object[u"spec"][u"nodeName"]; node.isString())
        status.facts.append({u"Node"_s, node.toString()});
    for (auto field = fields.begin(); field != fields.end(); ++field) {
        const QJsonValue value = *field;
        if (value.isObject() || value.isArray() || field.key() == u"observedGeneration")
            continue;
        const QDateTime time = field.key().endsWith(u"Time") ? timeFromJson(value) : QDateTime();
        status.facts.append({labelOfField(field.key()), time.isValid() ? QVariant(time) : value.toVariant()});
    }
    for (const QJsonValue entry : fields[u"conditions"].toArray())
        status.conditions.append(Condition::fromJson(entry[u"type"].toString(), entry.toObject()));
    for (const QString &list : {u"initContainerStatuses"_s, u"containerStatuses"_s}) {
        for (const QJsonValue entry : fields[list].toArray()) {
            status.containers.append({entry[u"name"].toString(), entry[u"image"].toString(), entry[u"ready"].toBool(),
                                      entry[u"restartCount"].toInt(), containerStateIn(entry[u"state"]),
                                      containerStateIn(entry[u"lastState"])});
        }
    }
    return status;
}

} // namespace Pilothouse
