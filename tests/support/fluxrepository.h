#pragma once

#include "controllers/kustomizations/diff/renderdiff.h"
#include "controllers/kustomizations/render/renderer.h"
#include "tests/support/testing.h"

#include <QTemporaryDir>

/// What a program printed, and how it ended.
struct Finished
{
    int status = -1;
    QByteArray out;
    QString err;
};

Finished runToEnd(const QString &program, const QStringList &arguments, const QString &folder = {},
                  const QByteArray &input = {});

/// A Flux Kustomization in flux-system, on the bootstrap source, with its spec from line 7. \a more are further lines
/// of the spec, not indented.
QString kustomization(const QString &name, const QString &path, const QString &more = {});
/// \a data is a map in flow style, without its braces.
QString configMap(const QString &name, const QString &data = {}, const QString &namespaceName = {});
QString sopsSecret(const QString &name, const QString &key);

/// A throw-away Git repository, with a space and an accent in its path. Its entry is "cluster".
class FluxRepository
{
public:
    FluxRepository();

    [[nodiscard]] QString path(const QString &relative = {}) const;
    /// A place beside the repository.
    [[nodiscard]] QString outside(const QString &name) const { return m_scratch.filePath(name); }
    void write(const QString &relative, const QString &text) const { writeFile(path(relative), text.toUtf8()); }
    void replace(const QString &relative, const QString &before, const QString &after) const;
    void copyIn(const QString &folder) const;
    void git(const QString &arguments) const;
    void commit() const;
    /// The name, mode, time and content of every file.
    [[nodiscard]] QByteArray fingerprint() const;
    /// Puts a shell script in front of kustomize. It runs in the staged folder, and then so does the real one.
    void wrapKustomize(const QString &script);

    /// With a new renderer each time, so that only the disk is shared between renders.
    const Flux::Report &render(const QString &changedSince = {});
    /// Renders, and gives that Kustomization.
    Flux::Row rendered(const QString &name = "app");
    [[nodiscard]] Flux::Row row(const QString &name) const;
    /// Likewise for a HelmRelease or a ResourceSet.
    Flux::Row renderedMaker(const QString &name = "web");
    [[nodiscard]] Flux::Row maker(const QString &name) const;
    Flux::RenderDiff diff(const QString &base = "HEAD");
    /// "a=ready b=failed", from the last render. The implied Kustomization is there only if it fails.
    [[nodiscard]] QString states() const;

    Flux::Target target;
    Flux::BuildOptions options;
    Flux::Report report;
    int buildCount = 0;
    int processCount = 0;
    int chartCount = 0;
    Flux::Renderer::ProgressHandler onProgress;
    Duration silence{};

private:
    QTemporaryDir m_scratch;
};

QStringList namesIn(const Flux::Row &row);
/// The field at a dotted \a path of its first object.
QJsonValue fieldOf(const Flux::Row &row, const QString &path);
QString warningsOf(const Flux::Row &row);
