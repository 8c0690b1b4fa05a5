#pragma once

// Charts, the servers that hold them, and releases of them.

#include "tests/support/fluxrepository.h"
#include "tests/support/httpstandin.h"

#include <QProcess>

/// Its standard output. It ends the test program if that fails.
QByteArray mustRun(const QString &program, const QStringList &arguments, const QString &folder = {});

/// A HelmRelease in the namespace apps, with \a spec from line 7.
QString helmRelease(const QString &name, const QString &spec);
/// The line of a spec that takes the chart in that folder of the checkout.
QString chartInCheckout(const QString &folder = "charts/web", const QString &more = {});
/// A source in the namespace apps, with \a spec from line 6.
QString fluxSource(const QString &kind, const QString &name, const QString &spec);

/// A chart whose first object is a ConfigMap that tells what it was given.
void writeChart(const QString &folder, const QString &version = "1.0.0", const QString &values = "{}");
/// What that ConfigMap has under \a key: release, namespace or version. If there is none, why.
QString toldBy(const Flux::Row &release, const QString &key);
/// The values that it was given, as compact JSON with single quotes.
QString valuesGivenTo(const Flux::Row &release);
/// All that can be seen of a render.
QString everythingShownIn(const Flux::Report &report);

/// The real docker-registry, filled by the real helm and flux.
class OciRegistry
{
public:
    /// With a \a password, it admits only the user "reader".
    explicit OciRegistry(const QString &password = {});
    ~OciRegistry();
    Q_DISABLE_COPY_MOVE(OciRegistry)

    [[nodiscard]] QString url(const QString &path) const { return "oci://" + address + '/' + path; }
    /// To charts/NAME. It gives the digest of the manifest.
    QString pushChart(const QString &folder) const; // NOLINT(modernize-use-nodiscard)
    QString pushArtifact(const QString &folder, const QString &nameAndTag) const; // NOLINT(modernize-use-nodiscard)
    void addTag(const QString &nameAndTag, const QString &tag) const;

    QString address;

private:
    QTemporaryDir m_folder;
    QString m_password;
    QProcess m_process;
};

/// Serves the files of a folder of its own.
class FileServer : public HttpStandIn
{
public:
    [[nodiscard]] QString path(const QString &relative = {}) const { return m_folder.filePath(relative); }
    /// Packages the chart, and has helm write the index anew.
    void addChart(const QString &folder) const;

protected:
    QByteArray respond(const Request &request) override;

private:
    QTemporaryDir m_folder;
};
