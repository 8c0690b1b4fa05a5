#include "core/secrets/masking.h"

#include "core/objects/kinds.h"
#include "core/secrets/inlinecredentials.h"
#include "core/yaml/reader.h"
#include "core/yaml/writer.h"

#include "core/base/memo.h"
#include <QJsonArray>
#include <QRegularExpression>

namespace Pilothouse {
namespace {

const QString lastApplied = u"kubectl.kubernetes.io/last-applied-configuration"_s;
constexpr int maxPatchesInPatches = 8;

QString textOf(const QJsonValue &scalar)
{
    return scalar.isString() ? scalar.toString() : scalar.toVariant().toString();
}

/// Tools copy tokens and whole manifests into a Secret's annotations, so all others are masked.
bool isHarmlessAnnotation(const QString &key, const QJsonValue &value)
{
    static const QStringList names{u"kubernetes.io/created-by"_s, u"kubernetes.io/service-account.name"_s,
                                   u"kubernetes.io/service-account.uid"_s, u"openshift.io/token-secret.name"_s};
    return names.contains(key) || key.startsWith(u"kustomize.toolkit.fluxcd.io/") || value == "true"_L1
           || value == "false"_L1;
}

/// A target's kind is a pattern, and a patch without one may hit anything.
bool mayTargetSecret(const QJsonValue &target)
{
    const QString kind = target[u"kind"].toString();
    if (std::ranges::all_of(kind, [](QChar character) { return character.isLetter(); }))
        return kind.isEmpty() || kind == secretKind.kind;
    return secretKind.kind.contains(QRegularExpression(QRegularExpression::anchoredPattern(kind)));
}

/// A parent hands the same patch to each of its children.
Result<QList<Yaml::Document>> documentsOfPatch(const QByteArray &patch)
{
    static Memo<Result<QList<Yaml::Document>>> parsed(1);
    if (const auto known = parsed.find(patch))
        return *known;
    const Result<QList<Yaml::Document>> documents = Yaml::read(patch);
    parsed.keep(patch, documents, patch.size());
    return documents;
}

/// One walk through one object.
class Masker
{
public:
    explicit Masker(const Secrecy &secrecy)
        : m_values(secrecy.values)
        , m_fields(secrecy.fields.cbegin(), secrecy.fields.cend())
    {
    }

    QJsonObject run(const GroupKind &type, const QJsonObject &object)
    {
        // A schema has fields that are named like passwords, and examples of them.
        m_goesByLooks = type != crdKind;
        return shownObject(object, type == secretKind ? Part::Secret : Part::Other).toObject();
    }

    QStringList hidden;

private:
    /// What the value at hand is.
    enum class Part { Other, Secret, SecretMetadata, SecretAnnotations };

    [[nodiscard]] bool isAtSecretField() const { return !m_fields.isEmpty() && m_fields.contains(m_path); }

    QJsonValue hide(const QJsonValue &value)
    {
        if (value.isObject()) {
            QJsonObject object = value.toObject();
            for (QJsonValueRef member : object)
                member = hide(member);
            return object;
        }
        for (const QJsonValue item : value.toArray())
            hide(item);
        if (value.isNull())
            return value;
        hidden.append(textOf(value));
        return maskText;
    }

    QJsonValue shown(const QJsonValue &value, QStringView name, Part part = Part::Other)
    {
        if (isAtSecretField())
            return hide(value);
        if (value.isObject())
            return shownObject(value.toObject(), part);
        if (value.isArray())
            return shownList(value.toArray(), name);
        if (value.isString())
            return shownText(value, name);
        // A number is never named like a password by mistake, but may be a limit, as in "maxToken".
        const bool isPassword = m_goesByLooks && name.endsWith(u"password", Qt::CaseInsensitive);
        const bool isKnown = !m_values.isEmpty() && textOf(value).size() > 3 && m_values.areIn(textOf(value));
        return value.isDouble() && (isPassword || isKnown) ? hide(value) : value;
    }

    QJsonValue shownText(const QJsonValue &value, QStringView name)
    {
        const QString text = value.toString();
        if (name == lastApplied || (m_goesByLooks && isInlineCredential(name, text)))
            return hide(value);
        const QString clean = m_goesByLooks ? withoutInlineCredentials(text) : text;
        if (clean != text)
            noteMaskedParts(text, clean);
        const QString masked = m_values.maskedIn(clean);
        return masked == text ? value : masked;
    }

    /// Finds what stood where each mask now does.
    void noteMaskedParts(const QString &text, const QString &clean)
    {
        const QStringList kept = clean.split(maskText);
        for (qsizetype start = kept.first().size(); const QString &next : kept.sliced(1)) {
            const qsizetype end = next.isEmpty() ? text.size() : text.indexOf(next, start + 1);
            if (end < start)
                return;
            hidden.append(text.sliced(start, end - start).section(u':', -1));
            start = end + next.size();
        }
    }

    QJsonValue shownList(QJsonArray items, QStringView name)
    {
        for (qsizetype i = 0; i < items.size(); ++i) {
            const QJsonValue item = items.at(i);
            // An argument may follow its flag.
            const QString flag = i > 0 ? items.at(i - 1).toString() : QString();
            const bool followsFlag = flag.startsWith(u"--") && !item.toString().startsWith(u'-');
            m_path.append(QString::number(i));
            if (const QJsonValue clean = shown(item, followsFlag ? QStringView(flag) : name); clean != item)
                items.replace(i, clean);
            m_path.removeLast();
        }
        return items;
    }

    QJsonValue shownObject(const QJsonObject &object, Part part)
    {
        // Charts and ResourceSets carry whole manifests.
        if (object[u"kind"].toString() == secretKind.kind)
            part = Part::Secret;
        QJsonObject result = object;
        for (auto member = object.begin(); member != object.end(); ++member) {
            const QString key = m_path.emplaceBack(member.key());
            const QJsonValue value = member.value();
            if (const QJsonValue clean = shownMember(object, key, value, part); clean != value)
                result.insert(key, clean);
            m_path.removeLast();
        }
        return result;
    }

    QJsonValue shownMember(const QJsonObject &object, const QString &key, const QJsonValue &value, Part part)
    {
        if (part == Part::Secret && (key == u"data" || key == u"stringData"))
            return hide(value);
        if (part == Part::SecretAnnotations)
            return isHarmlessAnnotation(key, value) && !isAtSecretField() ? value : hide(value);
        if (part == Part::Secret && key == u"metadata")
            return shown(value, key, Part::SecretMetadata);
        if (part == Part::SecretMetadata && key == u"annotations")
            return shown(value, key, Part::SecretAnnotations);
        if (key == u"patch" && value.isString() && !isAtSecretField())
            return shownPatch(value.toString(), object[u"target"]);
        // An ExternalSecret names the key that it fills so.
        if (key == u"secretKey" && object.contains(u"remoteRef"))
            return shown(value, {});
        // A variable of a container has its name beside its value, or above it once the list is made a map.
        if (key == u"value")
            return shown(value, object[u"name"].toString(m_path.value(m_path.size() - 2)));
        return shown(value, key);
    }

    /// A patch with a secret in it is written anew, which also drops its comments.
    QString shownPatch(const QString &text, const QJsonValue &target)
    {
        const Result<QList<Yaml::Document>> documents = documentsOfPatch(text.toUtf8());
        if (!documents || m_patchDepth == maxPatchesInPatches)
            return mayTargetSecret(target) || documents ? hide(text).toString() : shownText(text, {}).toString();
        ++m_patchDepth;
        QList<QJsonValue> cleaned;
        bool hasSecret = false;
        for (const Yaml::Document &document : *documents) {
            const QJsonValue clean = document.value.isArray() ? shownOperations(document.value.toArray(), target)
                                                              : shownMergePatch(document.value, target);
            hasSecret = hasSecret || clean != document.value;
            cleaned.append(clean);
        }
        --m_patchDepth;
        if (!hasSecret)
            return m_values.maskedIn(text);

        QStringList written;
        for (const QJsonValue &document : std::as_const(cleaned))
            written.append(Yaml::write(document));
        return written.join(u"---\n");
    }

    QJsonValue shownMergePatch(const QJsonValue &patch, const QJsonValue &target)
    {
        // With a target, the patch's own kind does not count.
        const bool hasTarget = !target.toObject().isEmpty();
        const bool isForSecret = !patch[u"stringData"].isUndefined() || (hasTarget && mayTargetSecret(target));
        return shown(patch, {}, isForSecret ? Part::Secret : Part::Other);
    }

    QJsonValue shownOperations(QJsonArray operations, const QJsonValue &target)
    {
        for (QJsonValueRef entry : operations) {
            QJsonObject operation = entry.toObject();
            if (!operation.contains(u"value"))
                continue;
            const QStringList path = operation.value(u"path").toString().split(u'/', Qt::SkipEmptyParts);
            const QString top = path.value(0);
            const bool isData = path.isEmpty() || top == u"data" || path.value(1) == u"annotations";
            const bool isForSecret =
                top == u"stringData" || (isData && mayTargetSecret(target) && (top == u"data" || namesKind(target)));
            const QJsonValue value = operation.value(u"value");
            if (isForSecret)
                operation[u"value"] = hide(value);
            else
                operation[u"value"] = shownMember({}, path.value(path.size() - 1), value, Part::Other);
            entry = operation;
        }
        return operations;
    }

    static bool namesKind(const QJsonValue &target) { return !target[u"kind"].toString().isEmpty(); }

    const SecretValues &m_values;
    const QSet<FieldPath> m_fields;
    bool m_goesByLooks = true;
    FieldPath m_path;
    int m_patchDepth = 0;
};

} // namespace

QJsonObject Secrecy::forDisplay(const GroupKind &type, const QJsonObject &object) const
{
    return Masker(*this).run(type, object);
}

QString Secrecy::forDisplay(const QString &text) const
{
    return withoutInlineCredentials(values.maskedIn(text));
}

QStringList Secrecy::hiddenIn(const GroupKind &type, const QJsonObject &object) const
{
    Masker masker(*this);
    masker.run(type, object);
    return masker.hidden;
}

QString forDisplay(const QString &text)
{
    return Secrecy().forDisplay(text);
}

QList<FieldPath> fieldsHolding(const QJsonObject &object, const SecretValues &values)
{
    QList<FieldPath> found;
    if (values.isEmpty())
        return found;
    forEachScalar(object, [&](const FieldPath &path, const QJsonValue &scalar) {
        if (values.areIn(textOf(scalar)))
            found.append(path);
    });
    return found;
}

} // namespace Pilothouse
