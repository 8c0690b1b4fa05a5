#include "controllers/kustomizations/specs/options.h"

#include "core/base/files.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace Pilothouse::Flux {

Result<SourceFilePtr> readClusterObjects(const QString &path)
{
    if (path.isEmpty())
        return nullptr;
    const Result<QByteArray> bytes = readFile(path, SourceFile::maxMebibytes);
    if (!bytes)
        return failure(bytes.error());
    return checkedAsObjects(fileHolding(*bytes, QFileInfo(path).absoluteFilePath()));
}

Result<SourceFilePtr> checkedAsObjects(const SourceFilePtr &file)
{
    if (const std::optional<Error> fault = file->parseFault())
        return failureAt(u"It is not valid YAML: %1."_s.arg(fault->message), fault->location, Error::Kind::BadInput);
    for (const Manifest &object : file->manifests()) {
        if (object.id.type.kind.isEmpty() || object.id.name.isEmpty())
            return failureAt(u"This is no Kubernetes object: it lacks a kind or a name."_s, object.origin.start,
                             Error::Kind::BadInput);
    }
    return file;
}

bool isFluxVersion(const QString &text)
{
    static const QRegularExpression version(uR"(\A2\.\d{1,2}(\.\d{1,2})?\z)"_s);
    return text.contains(version);
}

bool isKubeVersion(const QString &text)
{
    static const QRegularExpression version(uR"(\Av?1\.\d{1,3}(\.\d{1,3}([-+][\w.+-]+)?)?\z)"_s);
    return text.contains(version);
}

bool areApiVersions(const QString &text)
{
    static const QRegularExpression versions(uR"(\A[\w./-]+(,[\w./-]+)*\z)"_s);
    return text.contains(versions);
}

} // namespace Pilothouse::Flux
