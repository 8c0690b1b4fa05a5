#include "core/changes/draft.h"

#include "core/base/text.h"
#include "core/yaml/reader.h"
#include "core/yaml/writer.h"

#include <QJsonArray>

namespace Pilothouse::Changes {
namespace {

/// Puts the real values back where the edit has left masks.
class Unmasker
{
public:
    QJsonValue restore(const QJsonValue &edited, const QJsonValue &shown, const QJsonValue &real, const FieldPath &path)
    {
        if (edited == shown)
            return real;
        if (edited.isArray())
            return restoreItems(edited.toArray(), shown.toArray(), real.toArray(), path);
        if (edited.toString().contains(maskText) && !real.toString().contains(maskText))
            lost.append(pathText(path));
        if (!edited.isObject())
            return edited;
        QJsonObject members = edited.toObject();
        for (const QString &key : members.keys()) {
            const QJsonValue value = members.take(key);
            if (!value.isNull() || shown[key].isNull())
                members[key] = restore(value, shown[key], real[key], path + FieldPath{key});
        }
        return members;
    }

    QStringList lost; ///< The fields with a mask whose value is not known.

private:
    QJsonArray restoreItems(const QJsonArray &edited, const QJsonArray &shown, const QJsonArray &real,
                            const FieldPath &path)
    {
        QJsonArray items;
        for (qsizetype position = 0; position < edited.size(); ++position) {
            const qsizetype origin = originOf(position, edited, shown);
            items.append(restore(edited.at(position), shown.at(origin), real.at(origin),
                                 path + FieldPath{QString::number(position)}));
        }
        return items;
    }

    /// Which of \a shown that item of \a edited was; -1 if that is not certain.
    static qsizetype originOf(qsizetype position, const QJsonArray &edited, const QJsonArray &shown)
    {
        const auto identityOf = [](const QJsonValue &item) { return item[u"name"].isString() ? item[u"name"] : item; };
        const auto placesIn = [&](const QJsonArray &items) {
            QList<qsizetype> places;
            for (qsizetype place = 0; place < items.size(); ++place) {
                if (identityOf(items.at(place)) == identityOf(edited.at(position)))
                    places.append(place);
            }
            return places;
        };
        const QList<qsizetype> then = placesIn(shown);
        const QList<qsizetype> now = placesIn(edited);
        if (then.size() == now.size()) {
            // Masks all look alike, so each must still follow what it followed, as a value does its flag.
            const qsizetype origin = then.at(now.indexOf(position));
            const bool isInDoubt = then.size() > 1 && origin > 0 && shown.at(origin - 1) != edited.at(position - 1);
            return isInDoubt ? -1 : origin;
        }
        return then.isEmpty() && edited.size() == shown.size() && !edited.at(position)[u"name"].isString() ? position
                                                                                                           : -1;
    }
};

Result<QJsonObject> objectIn(const QString &text)
{
    const Result<QList<Yaml::Document>> documents = Yaml::read(text.toUtf8());
    if (!documents)
        return failure(Error::Kind::BadInput, u"It is not valid YAML: %1"_s.arg(documents.error().message));
    if (documents->size() != 1 || !documents->first().value.isObject())
        return failure(Error::Kind::BadInput, u"It must be one object."_s);
    if (const int line = documents->first().repeatedKeyLine; line > 0)
        return failure(Error::Kind::BadInput, u"Line %1 repeats a key."_s.arg(line));
    return documents->first().value.toObject();
}

Result<Plan> planEdit(const QString &uid, const QList<FieldChange> &changes, const QJsonObject &live)
{
    Step step = patchOf(live, u"Edited by hand."_s);
    if (step.precondition.uid != uid)
        return failure(Error::Kind::Conflict, u"It has been deleted or replaced since you began."_s);
    QStringList contested;
    for (const FieldChange &change : changes) {
        if (const QJsonValue now = fieldAt(live, change.path); now != change.before && now != change.after)
            contested.append(pathText(change.path));
        setField(step.after, change.path, change.after);
    }
    if (!contested.isEmpty())
        return failure(Error::Kind::Conflict, u"Someone else has changed %1 since you began."_s.arg(listed(contested)),
                       u"Copy what you need, and edit it afresh."_s);
    return step.before == step.after ? Plan() : Plan::of(step);
}

} // namespace

Draft::Draft(const QJsonObject &object, const Secrecy &secrecy)
    : m_uid(object[u"metadata"][u"uid"].toString())
    , m_real(withoutServerFields(object))
    , m_shown(secrecy.forDisplay(typeOf(object), m_real))
{
}

QString Draft::text() const
{
    return Yaml::write(m_shown);
}

Result<Change> Draft::changeTo(const QString &edited) const
{
    const Result<QJsonObject> object = objectIn(edited);
    if (!object)
        return failure(object.error());
    Unmasker unmasker;
    const QJsonObject wanted = withoutServerFields(unmasker.restore(*object, m_shown, m_real, {}).toObject());
    if (!unmasker.lost.isEmpty())
        return failure(Error::Kind::BadInput,
                       u"%1 would be written with %2 in place of its value."_s.arg(listed(unmasker.lost), maskText),
                       u"Type the whole value, or put it back as it was."_s);
    if (Object(typeOf(wanted), wanted).id != Object(typeOf(m_real), m_real).id
        || wanted[u"apiVersion"] != m_real[u"apiVersion"])
        return failure(Error::Kind::BadInput, u"Its apiVersion, kind, namespace and name cannot be changed."_s);
    return std::bind_front(planEdit, m_uid, changedFields(m_real, wanted));
}

} // namespace Pilothouse::Changes
