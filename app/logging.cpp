#include "app/logging.h"

#include "core/base/clock.h"
#include "core/base/log.h"
#include "core/base/text.h"
#include "core/secrets/masking.h"

#include <QDir>
#include <QLoggingCategory>
#include <QMutex>

#include <QCoreApplication>
#include <iostream>

namespace Pilothouse {
namespace {

constexpr qint64 maxLogBytes = 2LL * 1024 * 1024;

struct LogOutputs
{
    QString file;
    bool isVerbose = false;
};

QBasicMutex logMutex;
LogOutputs logOutputs;

/// The file is opened for each line, since another process may have rotated it. A line that cannot be written is lost:
/// the journal is the record, and this is not.
void appendToLog(const QString &path, const QByteArray &line)
{
    if (QFileInfo(path).size() > maxLogBytes) {
        QFile::remove(path + u".1"_s);
        QFile::rename(path, path + u".1"_s);
    }
    if (QFile file(path); file.open(QIODevice::Append, QFile::ReadOwner | QFile::WriteOwner))
        file.write(line);
}

void writeLogLine(QtMsgType type, const QMessageLogContext &context, const QString &message)
{
    const QString time = QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs);
    const QString category = QString::fromLatin1(context.category);
    const QByteArray line = u"%1 %2: %3\n"_s.arg(time, category, oneLine(forDisplay(message), 2000)).toUtf8();
    const bool isRoutine = type == QtInfoMsg && category.startsWith(u"pilothouse.");

    const QMutexLocker locker(&logMutex);
    if (logOutputs.isVerbose || !isRoutine)
        std::cerr << line.constData();
    if (!logOutputs.file.isEmpty() && type != QtDebugMsg)
        appendToLog(logOutputs.file, line);
}

} // namespace

void startLogging(const QString &file, bool isVerbose)
{
    {
        const QMutexLocker locker(&logMutex);
        logOutputs = {file, isVerbose};
    }
    if (!file.isEmpty())
        QDir().mkpath(QFileInfo(file).absolutePath());
    if (isVerbose)
        QLoggingCategory::setFilterRules(u"pilothouse.*=true"_s);
    else if (!file.isEmpty())
        QLoggingCategory::setFilterRules(u"pilothouse.*.info=true"_s);
    qInstallMessageHandler(writeLogLine);
    qCInfo(programLog).noquote() << "Pilothouse" << QCoreApplication::applicationVersion() << "starts";
}

} // namespace Pilothouse
