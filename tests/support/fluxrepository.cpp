#include "tests/support/fluxrepository.h"

#include "controllers/kustomizations/programs/program.h"

#include <QCryptographicHash>
#include <QDirListing>
#include <QProcess>

Finished runToEnd(const QString &program, const QStringList &arguments, const QString &folder, const QByteArray &input)
{
    QProcess process;
    process.setWorkingDirectory(folder);
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    if (!process.waitForFinished(waitLimit))
        qFatal() << program << process.errorString();
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
}

QString kustomization(const QString &name, const QString &path, const QString &more)
{
    const QString source = more.contains("sourceRef") ? "" : "sourceRef: {kind: GitRepository, name: flux-system}\n";
    const QString spec = u"path: %1\n%2\n%3interval: 1h"_s.arg(path, more, source).replace("\n", "\n  ");
    return "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n"
           + u"metadata:\n  {name: %1, namespace: flux-system}\nspec:\n  %2\n"_s.arg(name, spec);
}

QString configMap(const QString &name, const QString &data, const QString &namespaceName)
{
    const QString place = namespaceName.isEmpty() ? "" : ", namespace: " + namespaceName;
    return u"---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: %1%2}\ndata: {%3}\n"_s.arg(name, place, data);
}

QString sopsSecret(const QString &name, const QString &key)
{
    return u"---\napiVersion: v1\nkind: Secret\nmetadata: {name: %1, namespace: flux-system}\n"
           "stringData:\n  %2: ENC[AES256_GCM,data:c2FtcGxl,iv:aXY=,tag:dGFn,type:str]\n"
           "sops:\n  mac: ENC[AES256_GCM,data:bWFj,iv:aXY=,tag:dGFn,type:str]\n  version: 3.9.0\n"_s.arg(name, key);
}

FluxRepository::FluxRepository()
    : options{Flux::findProgram("kustomize"), Flux::findProgram("helm"), Flux::findProgram("sops")}
{
    // Most fixtures name servers that do not exist, and have only the fields that their test is about.
    options.fetching.isOffline = true;
    options.checksSchemas = false;
    target.entry = path("cluster");
    QDir().mkpath(target.entry);
    git("init --quiet --initial-branch main");
}

QString FluxRepository::path(const QString &relative) const
{
    return QDir::cleanPath(m_scratch.filePath("my café/" + relative));
}

void FluxRepository::replace(const QString &relative, const QString &before, const QString &after) const
{
    QString text = contentsOf(path(relative));
    if (!text.contains(before))
        qFatal() << before << "is not in" << relative;
    write(relative, text.replace(before, after));
}

void FluxRepository::copyIn(const QString &folder) const
{
    if (runToEnd("cp", {"-r", "--no-preserve=mode", folder + "/.", path()}).status != 0)
        qFatal() << "Cannot copy" << folder;
}

void FluxRepository::git(const QString &arguments) const
{
    const QString identity = "-c user.name=Test -c user.email=test@example.com -c commit.gpgSign=false ";
    if (const Finished git = runToEnd("git", QProcess::splitCommand(identity + arguments), path()); git.status != 0)
        qFatal() << "git" << arguments << git.err;
}

void FluxRepository::commit() const
{
    git("add --all");
    git("commit --quiet --allow-empty --message Change");
}

QByteArray FluxRepository::fingerprint() const
{
    using enum QDirListing::IteratorFlag;
    QByteArrayList entries;
    for (const auto &entry : QDirListing(path(), Recursive | IncludeHidden)) {
        const QFileInfo &info = entry.fileInfo();
        const QString facts = u"%1 %2 %3"_s.arg(info.filePath())
                                  .arg(info.permissions().toInt())
                                  .arg(info.lastModified().toMSecsSinceEpoch());
        entries.append(facts.toUtf8() + (info.isFile() ? contentsOf(info.filePath()) : ""));
    }
    std::ranges::sort(entries);
    return QCryptographicHash::hash(entries.join(), QCryptographicHash::Sha256).toHex();
}

void FluxRepository::wrapKustomize(const QString &script)
{
    // A confined build may run only what is beside the program that it was given.
    const QString wrapper = outside("bin/kustomize");
    writeFile(wrapper,
              u"#!/bin/sh\nPATH=/usr/bin:/bin\n%1\nexec '%2' \"$@\"\n"_s.arg(script, outside("bin/real")).toUtf8());
    QFile::setPermissions(wrapper, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    QFile::copy(Flux::findProgram("kustomize"), outside("bin/real"));
    options.kustomize = wrapper;
}

const Flux::Report &FluxRepository::render(const QString &changedSince)
{
    const Result<Flux::Checkout> checkout = Flux::Checkout::open(target);
    Flux::Renderer renderer(options);
    renderer.silence = silence;
    const Result<Flux::Report> result =
        checkout ? finish(renderer.render(*checkout, changedSince, onProgress, {})) : failure(checkout.error());
    if (!result)
        qFatal() << result.error().text();
    buildCount = renderer.builder().buildCount();
    processCount = renderer.builder().processCount();
    chartCount = renderer.builder().chartCount();
    return report = *result;
}

Flux::Row FluxRepository::rendered(const QString &name)
{
    render();
    return row(name);
}

Flux::Row FluxRepository::row(const QString &name) const
{
    for (const Flux::Row &row : report.listedRows()) {
        if (row.id.name == name)
            return row;
    }
    return {{{}, State::Pending, "There is no " + name + " among: " + states()}};
}

Flux::Row FluxRepository::maker(const QString &name) const
{
    for (const Flux::Row &row : report.rows) {
        if (row.isMaker() && row.id.name == name)
            return row;
    }
    return {{{}, State::Pending, "There is no " + name + ". " + row("app").message}};
}

Flux::Row FluxRepository::renderedMaker(const QString &name)
{
    render();
    return maker(name);
}

Flux::RenderDiff FluxRepository::diff(const QString &base)
{
    const Flux::Checkout checkout = Flux::Checkout::open(target).value();
    Flux::Renderer renderer(options);
    const Flux::Report before = finish(renderer.renderSide(checkout, base, {})).value();
    report = finish(renderer.renderSide(checkout, {}, {})).value();
    return Flux::RenderDiff::between(before, report);
}

QString FluxRepository::states() const
{
    QStringList states;
    for (const Flux::Row &row : report.listedRows()) {
        if (!row.kustomization || !row.kustomization->isImplied || isFailing(row.state))
            states.append(row.id.name + "=" + row.stateText());
    }
    return states.join(' ');
}

QStringList namesIn(const Flux::Row &row)
{
    QStringList names;
    for (const Flux::RenderedObject &object : row.objects())
        names.append(object.id.name);
    return row.state == State::Ready ? names : QStringList{row.message};
}

QJsonValue fieldOf(const Flux::Row &row, const QString &path)
{
    return row.objects().isEmpty() ? row.message : fieldAt(row.objects().first().json, path.split('.'));
}

QString warningsOf(const Flux::Row &row)
{
    QStringList texts;
    for (const Flux::Warning &warning : row.warnings)
        texts.append(warning.text());
    return texts.join('\n');
}
