#pragma once

#include "controllers/kustomizations/source/filestamp.h"
#include "controllers/kustomizations/source/manifest.h"
#include "core/yaml/reader.h"

#include <atomic>
#include <mutex>

namespace Pilothouse::Flux {

/// One file of a source. It is read when first needed and only once, so that what is hashed, checked and built is the
/// same bytes even while the user saves. Safe on any thread.
class SourceFile
{
public:
    static constexpr qint64 maxMebibytes = 64;
    using Loader = std::function<Result<QByteArray>()>;

    SourceFile(QString origin, Loader loader);
    /// One that is on disk, at \a place.
    SourceFile(QString origin, const QString &place);

    /// Its path for people: from the top of the checkout, or absolute.
    [[nodiscard]] const QString &origin() const { return m_origin; }
    [[nodiscard]] bool wasRead() const { return m_wasRead; }
    /// Whether it has been read from the place of \a other, and is certain not to have changed there since.
    [[nodiscard]] bool standsFor(const SourceFile &other) const;

    [[nodiscard]] const Result<QByteArray> &bytes() const;
    [[nodiscard]] const QByteArray &digest() const;
    /// Decoded by its byte-order mark, or as UTF-8. Empty if it cannot be read.
    [[nodiscard]] QString text() const;

    [[nodiscard]] const Result<QList<Yaml::Document>> &documents() const;
    /// Why there are no documents, with the line.
    [[nodiscard]] std::optional<Error> parseFault() const;
    /// Likewise, or what only a stricter reader minds: a repeated key, or bytes that are not UTF-8.
    [[nodiscard]] std::optional<Error> faultForKustomize() const;
    [[nodiscard]] bool isUtf16() const;
    /// Each document, with Lists flattened. Those that are no objects have an empty id.
    [[nodiscard]] QList<Manifest> manifests() const;

private:
    QString m_origin;
    Loader m_loader;
    QString m_place;
    mutable std::optional<FileStamp> m_stamp;
    mutable std::once_flag m_reading;
    mutable std::once_flag m_parsing;
    mutable std::atomic<bool> m_wasRead = false;
    mutable Result<QByteArray> m_bytes;
    mutable QByteArray m_digest;
    mutable Result<QList<Yaml::Document>> m_documents;
};

using SourceFilePtr = std::shared_ptr<const SourceFile>;

/// A file that exists only in memory.
SourceFilePtr fileHolding(const QByteArray &bytes, const QString &origin);
/// A file whose path is not UTF-8. Flux cannot open one, so it is an error to read it.
SourceFilePtr misnamedFile(const QString &origin);

} // namespace Pilothouse::Flux
