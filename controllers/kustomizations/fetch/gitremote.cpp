#include "controllers/kustomizations/fetch/gitremote.h"

#include "controllers/kustomizations/programs/program.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/secrets/masking.h"

#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace Pilothouse::Flux {
namespace {

constexpr Duration longestFetch = 10min;

ProgramRun gitFor(const QUrl &url, const QStringList &arguments)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString &name : {u"GIT_DIR"_s, u"GIT_WORK_TREE"_s, u"GIT_INDEX_FILE"_s, u"GIT_OBJECT_DIRECTORY"_s})
        environment.remove(name);
    // The user's insteadOf may change the protocol. Only a mirror can be a file, or the bare one.
    environment.insert(u"GIT_ALLOW_PROTOCOL"_s, u"https:http:ssh:"_s + url.scheme());
    environment.insert(u"GIT_TERMINAL_PROMPT"_s, u"0"_s);
    environment.insert(u"SSH_ASKPASS_REQUIRE"_s, u"never"_s);
    environment.insert(u"LC_ALL"_s, u"C"_s);
    QStringList settings;
    for (const QString &setting : {u"http.followRedirects=false"_s, u"credential.interactive=false"_s,
                                   u"http.lowSpeedLimit=1"_s, u"http.lowSpeedTime=30"_s, u"fetch.unpackLimit=1"_s,
                                   u"maintenance.auto=false"_s, u"core.hooksPath=/dev/null"_s})
        settings << u"-c"_s << setting;
    return {u"git"_s, settings + arguments, QDir::rootPath(), environment};
}

Error explained(const Error &error)
{
    if (error.kind != Error::Kind::Failed)
        return error;
    const QString cause = error.message.section(u'\n', 0, 0).remove(u"fatal: "_s);
    return {Error::Kind::Unreachable, u"Git says: "_s + forDisplay(oneLine(cause, 300))};
}

} // namespace

Result<QByteArray> listRemoteRefs(const QUrl &url, const StopToken &stop)
{
    return runProgram(gitFor(url, {u"ls-remote"_s, u"--"_s, url.toString(QUrl::FullyEncoded)}), stop)
        .transform_error(explained);
}

Result<QByteArray> archiveOfCommit(const QUrl &url, const QString &commit, qint64 maxMebibytes, const StopToken &stop)
{
    static const QRegularExpression form(uR"(\A[0-9a-f]{7,64}\z)"_s);
    if (!commit.contains(form))
        return failure(Error::Kind::BadInput, u"That is not the name of a commit."_s);
    const QTemporaryDir folder;
    if (!folder.isValid())
        return failure(Error::Kind::Refused, u"There is no folder to fetch into: %1."_s.arg(folder.errorString()));
    const auto git = [&](const QStringList &arguments) {
        ProgramRun run = gitFor(url, QStringList{u"--git-dir"_s, folder.path()} + arguments);
        run.timeout = longestFetch;
        run.maxFileSize = maxMebibytes << 20;
        return runProgram(run, stop);
    };
    const auto fetch = [&](const QStringList &what) {
        return git(QStringList{u"fetch"_s, u"--quiet"_s, u"--no-tags"_s, url.toString(QUrl::FullyEncoded)} + what);
    };
    const auto isTooLarge = [](const Result<QByteArray> &result) {
        return !result && result.error().message.contains(u"index-pack");
    };

    Result<QByteArray> result = git({u"init"_s, u"--bare"_s, u"--template="_s});
    // Flux takes a checkout, which these attributes do not touch.
    QDir(folder.path()).mkdir(u"info"_s);
    if (const Result<> saved =
            saveFile(folder.filePath(u"info/attributes"_s), "* -export-ignore -export-subst -text -ident -filter\n");
        !saved)
        return failure(saved.error());
    if (result)
        result = fetch({u"--depth=1"_s, commit});
    // Some servers give only what a ref names, and none takes a short name.
    if (failedWith(result, Error::Kind::Failed) && !isTooLarge(result))
        result = fetch({u"+refs/heads/*:refs/heads/*"_s, u"+refs/tags/*:refs/tags/*"_s});
    if (isTooLarge(result)) {
        const QString message = u"It was cut short, or is larger than %1 MiB, which --artifact-limit raises."_s;
        return failure(Error::Kind::Refused, message.arg(maxMebibytes));
    }
    if (!result)
        return failure(explained(result.error()));
    result = git({u"archive"_s, u"--format=tar.gz"_s, u"-1"_s, commit});
    return failedWith(result, Error::Kind::Failed) ? failure(Error::Kind::NotFound, u"It has no such commit."_s)
                                                   : result;
}

bool isRedirect(const Error &error)
{
    return error.message.contains(u"returned error: 30");
}

} // namespace Pilothouse::Flux
