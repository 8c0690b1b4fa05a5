#include "controllers/kustomizations/checkout/sharedoptions.h"

#include "controllers/kustomizations/postbuild/variablefile.h"
#include "core/base/text.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

const QString clustersKey = u"clusters"_s;

class OptionsReader
{
public:
    OptionsReader(const SourceTree &tree, Origin origin)
        : m_tree(tree)
        , m_origin(std::move(origin))
    {
    }

    /// \a prefix is the path of \a section in the file.
    Result<> read(const QJsonValue &section, const QString &prefix)
    {
        if (!section.isObject() && !section.isNull())
            return fail(prefix.chopped(prefix.isEmpty() ? 0 : 1), u"This must be a map of options."_s);
        for (const QString &key : section.toObject().keys()) {
            if (key == clustersKey && prefix.isEmpty())
                continue;
            if (const Result<> taken = take(key, section[key]); !taken)
                return taken.error().location.file.isEmpty() ? fail(prefix + key, taken.error().message) : taken;
        }
        return {};
    }

    [[nodiscard]] Result<> fail(const QString &field, const QString &message) const
    {
        return failureAt(message, m_origin.of(field), Error::Kind::BadInput);
    }

    SharedOptions options;

private:
    Result<> take(const QString &key, const QJsonValue &value)
    {
        using Taker = Result<> (OptionsReader::*)(const QJsonValue &);
        static const QMap<QString, Taker> takers{{u"variables"_s, &OptionsReader::takeVariables},
                                                 {u"variableFile"_s, &OptionsReader::takeVariableFile},
                                                 {u"clusterObjects"_s, &OptionsReader::takeClusterObjects},
                                                 {u"sources"_s, &OptionsReader::takeSources},
                                                 {u"fluxVersion"_s, &OptionsReader::takeFluxVersion},
                                                 {u"kubeVersion"_s, &OptionsReader::takeKubeVersion},
                                                 {u"apiVersions"_s, &OptionsReader::takeApiVersions}};
        if (const Taker taker = takers.value(key))
            return (this->*taker)(value);
        const QStringList known = takers.keys() + QStringList{clustersKey};
        return failureAt(u"There is no option %1. There are %2."_s.arg(key, listed(known, known.size())));
    }

    Result<> takeVariables(const QJsonValue &map)
    {
        return variablesInMap(map).transform([this](const TextMap &values) { options.variables.insert(values); });
    }

    Result<> takeVariableFile(const QJsonValue &path)
    {
        const auto read = [](const SourceFilePtr &file) { return variablesIn(*file); };
        return fileAt(path).and_then(read).transform(
            [this](const TextMap &values) { options.variables.insert(values); });
    }

    Result<> takeClusterObjects(const QJsonValue &path)
    {
        return fileAt(path).and_then(checkedAsObjects).transform([this](const SourceFilePtr &file) {
            options.clusterObjects += file->manifests();
        });
    }

    Result<> takeSources(const QJsonValue &map)
    {
        if (!map.isObject())
            return failureAt(u"This must be a map from KIND/NAMESPACE/NAME to a folder."_s);
        QStringList assignments;
        for (const auto &[id, path] : textMapOf(map).asKeyValueRange()) {
            const std::optional<QString> folder = resolvePath({}, path);
            if (!folder || !m_tree.isFolder(*folder))
                return failureAt(u"%1 is no folder of the checkout. For one elsewhere, use --source."_s.arg(path));
            assignments.append(id + u"=./"_s + *folder);
        }
        return parseSourceFolders(assignments).transform([this](const QMap<ObjectId, QString> &folders) {
            for (const auto &[id, folder] : folders.asKeyValueRange())
                options.sourceFolders.insert(id, confinedPath(folder));
        });
    }

    Result<> takeFluxVersion(const QJsonValue &version)
    {
        if (!isFluxVersion(version.toString()))
            return failureAt(u"This must be a version of Flux in quotes, such as \"2.9\"."_s);
        options.fluxVersion = QVersionNumber::fromString(version.toString());
        return {};
    }

    Result<> takeKubeVersion(const QJsonValue &version)
    {
        if (!isKubeVersion(version.toString()))
            return failureAt(u"This must be a version of Kubernetes in quotes, such as \"1.33\"."_s);
        options.kubeVersion = version.toString();
        return {};
    }

    Result<> takeApiVersions(const QJsonValue &list)
    {
        if (!areApiVersions(stringsOf(list).join(u',')))
            return failureAt(u"This must be a list of GROUP/VERSION."_s);
        options.apiVersions += stringsOf(list);
        return {};
    }

    [[nodiscard]] Result<SourceFilePtr> fileAt(const QJsonValue &path) const
    {
        if (const SourceFilePtr file = m_tree.file(resolvePath({}, path.toString()).value_or(QString())))
            return file;
        return failureAt(u"This must be the path of a file in the checkout, from its top."_s);
    }

    const SourceTree &m_tree;
    Origin m_origin;
};

} // namespace

Result<SharedOptions> SharedOptions::of(const Checkout &checkout)
{
    const SourceFilePtr file = checkout.tree->file(fileName);
    if (!file)
        return SharedOptions();
    if (const std::optional<Error> fault = file->parseFault())
        return failureAt(u"It is not valid YAML: %1."_s.arg(fault->message), fault->location, Error::Kind::BadInput);
    const Yaml::Document document = file->documents()->value(0);
    OptionsReader reader(*checkout.tree, {{fileName, document.line}, document.lines});
    Result<> outcome = reader.read(document.value, {});
    for (const QString &folder : document.value[clustersKey].toObject().keys()) {
        const QString field = clustersKey + u'.' + folder;
        if (outcome && !checkout.tree->isFolder(confinedPath(folder)))
            outcome = reader.fail(field, u"%1 is no folder of the checkout."_s.arg(folder));
        if (outcome && confinedPath(folder) == checkout.entry)
            outcome = reader.read(document.value[clustersKey][folder], field + u'.');
    }
    return outcome.transform([&reader] { return reader.options; });
}

BuildOptions SharedOptions::appliedTo(BuildOptions options) const
{
    options.sharedVariables = variables;
    if (!options.profile.isStated && !fluxVersion.isNull())
        options.profile.version = fluxVersion;
    if (options.kubeVersion.isEmpty())
        options.kubeVersion = kubeVersion;
    options.apiVersions += apiVersions;
    return options;
}

Checkout SharedOptions::appliedTo(Checkout checkout) const
{
    const QMap<ObjectId, QString> given = std::exchange(checkout.sourceFolders, sourceFolders);
    checkout.sourceFolders.insert(given);
    return checkout;
}

} // namespace Pilothouse::Flux
