#include "controllers/kustomizations/kustomize/targets.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

/// An object goes by other names in the layers between its file and the top of the build.
class Candidates
{
public:
    Candidates(const Inputs &inputs, const QList<Manifest> &built)
        : m_objects(built)
    {
        m_objects += QList<Manifest>(inputs.definitions.cbegin(), inputs.definitions.cend());
        for (const BuildFile &file : inputs.buildFiles) {
            m_namespaces.append(file.fields[u"namespace"].toString());
            m_mayBeRenamed =
                m_mayBeRenamed || file.fields.contains(u"namePrefix") || file.fields.contains(u"nameSuffix");
        }
    }

    [[nodiscard]] bool anySuits(const QJsonObject &target) const
    {
        return std::ranges::any_of(m_objects, [&](const Manifest &object) { return suits(target, object); });
    }

    /// A sentence on what it nearly matches, or nothing.
    [[nodiscard]] QString hintFor(const QJsonObject &target) const
    {
        for (const QString &key : {u"version"_s, u"group"_s, u"namespace"_s}) {
            QJsonObject wider = target;
            if (!wider.take(key).isUndefined() && anySuits(wider))
                return u" It would without its %1."_s.arg(key);
        }
        QStringList names;
        for (const Manifest &object : m_objects) {
            if (matches(target[u"kind"], object.id.type.kind))
                names.append(object.id.name);
        }
        const QString nearest = nearestName(target[u"name"].toString(), names);
        return nearest.isEmpty() ? nearest : u" Did you mean %1?"_s.arg(nearest);
    }

private:
    static bool matches(const QJsonValue &pattern, const QString &text, bool isWhole = true)
    {
        const QString written = pattern.toString();
        if (written.isEmpty() || written == text)
            return true;
        static const QRegularExpression plain(uR"(\A[\w-]+\z)"_s);
        if (written.contains(plain))
            return !isWhole && text.contains(written);
        return text.contains(QRegularExpression(isWhole ? QRegularExpression::anchoredPattern(written) : written));
    }

    [[nodiscard]] bool suits(const QJsonObject &target, const Manifest &object) const
    {
        const ObjectId &id = object.id;
        if (!matches(target[u"kind"], id.type.kind) || !matches(target[u"name"], id.name, !m_mayBeRenamed))
            return false;
        const QString version = object.json[u"apiVersion"].toString(u"v1"_s).section(u'/', -1);
        const QString written = object.json[u"metadata"][u"namespace"].toString(u"default"_s);
        const auto isNamed = [&target](const QString &name) { return matches(target[u"namespace"], name); };
        return matches(target[u"group"], id.type.group) && matches(target[u"version"], version)
               && std::ranges::any_of(m_namespaces + QStringList{id.namespaceName, written}, isNamed);
    }

    QList<Manifest> m_objects;
    QStringList m_namespaces;
    bool m_mayBeRenamed = false;
};

void addPatches(TargetUse &use, const Inputs &inputs, const QList<Manifest> &built)
{
    const Candidates candidates(inputs, built);
    for (const Patch &patch : inputs.patches) {
        if (patch.target.isEmpty())
            continue;
        // One that a parent hands to all its children has another location in each.
        const QString subject = QString::fromUtf8(compactJson(patch.target) + patch.text->digest().toHex());
        if (candidates.anySuits(patch.target)) {
            use.matched.append(subject);
            continue;
        }
        const QString name = patch.target[u"name"].toString();
        const QString wanted = u"%1 %2"_s.arg(patch.target[u"kind"].toString(u"object"_s), name).trimmed();
        const QString message = u"The target of this patch matches no %1, so it does nothing."_s.arg(wanted);
        use.unmatched.append({name.isEmpty() ? Suspicion::Kind::UnmatchedKind : Suspicion::Kind::UnmatchedTarget,
                              subject,
                              {message + candidates.hintFor(patch.target), patch.location, subject}});
    }
}

bool isMentioned(const QString &image, const Inputs &inputs, const QList<Manifest> &built)
{
    const auto holdsIt = [text = image.toUtf8()](const Manifest &object) {
        return compactJson(object.json).contains(text);
    };
    const auto setsIt = [&image](const Patch &patch) { return patch.text->text().contains(image); };
    const auto renamesToIt = [&image](const BuildFile &file) {
        const QJsonArray images = file.fields[u"images"].toArray();
        return std::any_of(images.begin(), images.end(), [&image](const QJsonValue &entry) {
            return entry[u"newName"] == image && entry[u"name"] != image;
        });
    };
    return std::ranges::any_of(inputs.definitions, holdsIt) || std::ranges::any_of(built, holdsIt)
           || std::ranges::any_of(inputs.patches, setsIt) || std::ranges::any_of(inputs.buildFiles, renamesToIt);
}

void addImages(TargetUse &use, const Inputs &inputs, const QList<Manifest> &built)
{
    static const QRegularExpression pattern(uR"([*+?|(\[\\])"_s);
    for (const BuildFile &file : inputs.buildFiles) {
        for (int index = 0; const QJsonValue entry : file.fields[u"images"].toArray()) {
            const Location location = file.locate(u"images[%1]"_s.arg(index++));
            const QString name = entry[u"name"].toString();
            const QString subject = QString::fromUtf8(compactJson(entry.toObject()));
            const QString message = u"No container has the image %1, so this does nothing."_s.arg(name);
            if (name.contains(pattern) || isMentioned(name, inputs, built))
                use.matched.append(subject);
            else
                use.unmatched.append({Suspicion::Kind::UnmatchedTarget, subject, {message, location, subject}});
        }
    }
}

} // namespace

TargetUse TargetUse::of(const Inputs &inputs, const QList<Manifest> &built)
{
    TargetUse use;
    if (!inputs.patches.isEmpty())
        addPatches(use, inputs, built);
    addImages(use, inputs, built);
    return use;
}

} // namespace Pilothouse::Flux
