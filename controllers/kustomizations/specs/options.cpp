#include "controllers/kustomizations/specs/options.h"

#include "core/base/files.h"

#include <QFileInfo>

namespace Pilothouse::Flux {

Result<SourceFilePtr> readClusterObjects(const QString &path)
{
    if (path.isEmpty())
        return nullptr;
    const Result<QByteArray> bytes = readFile(path, SourceFile::maxMebibytes);
    if (!bytes)
        return failure(bytes.error());
    const SourceFilePtr file = fileHolding(*bytes, QFileInfo(path).absoluteFilePath());
    if (const std::optional<Error> fault = file->parseFault())
        return failureAt(u"It is not valid YAML: %1."_s.arg(fault->message), fault->location, Error::Kind::BadInput);
    for (const Manifest &object : file->manifests()) {
        if (object.id.type.kind.isEmpty() || object.id.name.isEmpty())
            return failureAt(u"This is no Kubernetes object: it lacks a kind or a name."_s, object.origin.start,
                             Error::Kind::BadInput);
    }
    return file;
}

} // namespace Pilothouse::Flux
