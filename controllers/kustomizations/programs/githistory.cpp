#include "controllers/kustomizations/programs/githistory.h"

#include "controllers/kustomizations/programs/git.h"
#include "controllers/kustomizations/source/paths.h"
#include "core/secrets/masking.h"

#include <QTimeZone>

namespace Pilothouse::Flux {

namespace {

QDateTime timeOfCommit(const QString &seconds)
{
    return QDateTime::fromSecsSinceEpoch(seconds.toLongLong(), QTimeZone::UTC);
}

} // namespace

std::optional<QList<CommittedLine>> committedLinesOf(const QString &path, const StopToken &stop)
{
    const QString folder = parentPath(path);
    if (!gitTopOf(folder))
        return std::nullopt;
    const auto answer = [&](const QStringList &arguments) {
        return QString::fromUtf8(runGit(folder, arguments, stop).value_or(QByteArray()));
    };
    const bool isShallow = answer({u"rev-parse"_s, u"--is-shallow-repository"_s}).startsWith(u"true");
    // Given the working tree, or leave to convert, Git would run the repository's filters.
    const QString records =
        answer({u"blame"_s, u"--line-porcelain"_s, u"--no-textconv"_s, u"HEAD"_s, u"--"_s, baseName(path)});

    QList<CommittedLine> lines;
    CommitSummary commit;
    bool isCutOff = false;
    for (const QString &record : records.split(u'\n', Qt::SkipEmptyParts)) {
        const QString key = record.section(u' ', 0, 0);
        const QString value = record.section(u' ', 1);
        if (record.startsWith(u'\t')) {
            lines.append({record.sliced(1), isCutOff ? CommitSummary() : commit});
            commit = {};
            isCutOff = false;
        } else if (commit.name.isEmpty()) {
            commit.name = key;
        } else if (key == u"author") {
            commit.author = value;
        } else if (key == u"author-time") {
            commit.time = timeOfCommit(value);
        } else if (key == u"summary") {
            commit.subject = forDisplay(value);
        } else if (key == u"boundary") {
            isCutOff = isShallow;
        }
    }
    return lines;
}

Result<QList<CommitSummary>> commitsBetween(const QString &folder, const QString &from, const QString &to, int most,
                                            const StopToken &stop)
{
    const QStringList arguments{u"rev-list"_s,           u"--max-count=%1"_s.arg(most),
                                u"--no-commit-header"_s, u"--format=%H%x00%an%x00%at%x00%s"_s,
                                u"--end-of-options"_s,   from + u".."_s + to};
    return runGit(folder, arguments, stop).transform([](const QByteArray &output) {
        QList<CommitSummary> commits;
        for (const QString &record : QString::fromUtf8(output).split(u'\n', Qt::SkipEmptyParts)) {
            const QStringList fields = record.split(u'\0');
            commits.append(
                {fields.value(0), fields.value(1), timeOfCommit(fields.value(2)), forDisplay(fields.value(3))});
        }
        return commits;
    });
}

} // namespace Pilothouse::Flux
