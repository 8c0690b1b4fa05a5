#include "tests/support/charts.h"

#include <QRegularExpression>

#include <csignal>
#include <sys/prctl.h>

namespace {

Finished mustFinish(const QString &program, const QStringList &arguments, const QString &folder = {})
{
    Finished finished = runToEnd(program, arguments, folder);
    if (finished.status != 0)
        qFatal() << program << arguments << finished.err;
    return finished;
}

QString digestIn(const Finished &push)
{
    return QRegularExpression("sha256:[0-9a-f]{64}").match(push.err + push.out).captured();
}

/// Helm is the only program at hand that can make a bcrypt hash.
QString htpasswdLine(const QString &password, const QString &scratch)
{
    writeFile(scratch + "/hash/Chart.yaml", "{apiVersion: v2, name: hash, version: 1.0.0}");
    writeFile(scratch + "/hash/templates/a.yaml", "line: {{ htpasswd \"reader\" .Values.password }}");
    return yaml(mustRun("helm", {"template", scratch + "/hash", "--set", "password=" + password}))["line"].toString();
}

} // namespace

QByteArray mustRun(const QString &program, const QStringList &arguments, const QString &folder)
{
    return mustFinish(program, arguments, folder).out;
}

QString helmRelease(const QString &name, const QString &spec)
{
    return "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata:\n"
           + u"  {name: %1, namespace: apps}\nspec:\n  %2\n"_s.arg(name, QString(spec).replace("\n", "\n  "));
}

QString chartInCheckout(const QString &folder, const QString &more)
{
    return u"chart: {spec: {chart: %1, sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}, %2}}\n"_s
        .arg(folder, more);
}

QString fluxSource(const QString &kind, const QString &name, const QString &spec)
{
    return u"---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: %1\nmetadata: {name: %2, namespace: apps}\nspec:\n  %3\n"_s
        .arg(kind, name, QString(spec).replace("\n", "\n  "));
}

void writeChart(const QString &folder, const QString &version, const QString &values)
{
    const QString metadata = u"apiVersion: v2\nname: %1\nversion: %2\n"_s.arg(QFileInfo(folder).fileName(), version);
    writeFile(folder + "/Chart.yaml", metadata.toUtf8());
    writeFile(folder + "/values.yaml", values.toUtf8());
    writeFile(folder + "/templates/told.yaml", R"(apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-{{ .Chart.Name }}
data:
  release: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
  version: {{ .Chart.Version }}
  values: {{ toJson .Values | quote }}
)");
}

QString toldBy(const Flux::Row &release, const QString &key)
{
    for (const Flux::RenderedObject &object : release.objects()) {
        if (object.json["data"][key].isString() && object.id.name.endsWith(valueOf(release.installation).chart))
            return object.json["data"][key].toString();
    }
    return release.message;
}

QString valuesGivenTo(const Flux::Row &release)
{
    return toldBy(release, "values").replace('"', '\'');
}

QString everythingShownIn(const Flux::Report &report)
{
    QString text;
    for (const Flux::Row &row : report.rows) {
        text += row.message + '\n' + warningsOf(row) + '\n';
        for (const Flux::RenderedObject &object : row.objects())
            text += Flux::compactJson(object.json) + '\n';
        for (const Flux::Variable &variable : row.variables())
            text += variable.value.value_or("") + '\n';
    }
    return text;
}

OciRegistry::OciRegistry(const QString &password)
    : m_password(password)
{
    QStringList arguments{m_folder.path()};
    if (!password.isEmpty())
        arguments << htpasswdLine(password, m_folder.path());
    m_process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    m_process.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGTERM); });
    m_process.start(PILOTHOUSE_SOURCE_DIR "/scripts/lib/registry", arguments);
    if (!m_process.waitForReadyRead(waitLimit))
        qFatal("The registry did not start. scripts/test installs it and puts it on PATH.");
    address = m_process.readLine().trimmed();
}

OciRegistry::~OciRegistry()
{
    m_process.terminate();
    m_process.waitForFinished();
}

QString OciRegistry::pushChart(const QString &folder) const
{
    const QTemporaryDir scratch;
    mustRun("helm", {"package", folder}, scratch.path());
    QStringList push{"push", "--plain-http", QDir(scratch.path()).entryList({"*.tgz"}).first(), url("charts")};
    if (!m_password.isEmpty())
        push << "--username=reader" << "--password=" + m_password;
    return digestIn(mustFinish("helm", push, scratch.path()));
}

QString OciRegistry::pushArtifact(const QString &folder, const QString &nameAndTag) const
{
    return digestIn(
        mustFinish("flux", {"push", "artifact", url(nameAndTag), "--path", folder, "--source=test", "--revision=1"}));
}

void OciRegistry::addTag(const QString &nameAndTag, const QString &tag) const
{
    mustRun("flux", {"tag", "artifact", url(nameAndTag), "--tag", tag});
}

void FileServer::addChart(const QString &folder) const
{
    mustRun("helm", {"package", folder}, path());
    mustRun("helm", {"repo", "index", "."}, path());
}

QByteArray FileServer::respond(const Request &request)
{
    const QString file = path(QUrl(request.target).path().mid(1));
    return QFileInfo(file).isFile() ? answer(200, contentsOf(file)) : answer(404, {});
}
