#include "core/runtime/writing/journal.h"

#include "core/base/text.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <array>
#include <filesystem>

namespace Pilothouse {
namespace {

const QString currentFile = u"/journal.jsonl"_s;
const QString previousFile = u"/journal.1.jsonl"_s;

constexpr std::array<std::pair<QLatin1StringView, QString JournalEntry::*>, 11> textFields{{
    {"id"_L1, &JournalEntry::id},
    {"run"_L1, &JournalEntry::run},
    {"context"_L1, &JournalEntry::context},
    {"server"_L1, &JournalEntry::server},
    {"identity"_L1, &JournalEntry::identity},
    {"controller"_L1, &JournalEntry::controller},
    {"trigger"_L1, &JournalEntry::trigger},
    {"verb"_L1, &JournalEntry::verb},
    {"target"_L1, &JournalEntry::target},
    {"reason"_L1, &JournalEntry::reason},
    {"message"_L1, &JournalEntry::message},
}};

QByteArray toLine(const JournalEntry &entry)
{
    QJsonObject json{{u"version"_s, Journal::formatVersion},
                     {u"time"_s, entry.time.toUTC().toString(Qt::ISODateWithMs)},
                     {u"fields"_s, QJsonArray::fromStringList(entry.fields)},
                     {u"outcome"_s, outcomeName(entry.outcome)}};
    for (const auto &[key, member] : textFields)
        json[key] = entry.*member;
    if (entry.isConflict)
        json[u"conflict"] = true;
    if (entry.reversal && entry.reversal->isFitForDisk)
        json[u"undo"] = entry.reversal->toJson();
    return QJsonDocument(json).toJson(QJsonDocument::Compact) + '\n';
}

JournalEntry fromJson(const QJsonDocument &json)
{
    JournalEntry entry;
    for (const auto &[key, member] : textFields)
        entry.*member = json[key].toString();
    entry.time = QDateTime::fromString(json[u"time"].toString(), Qt::ISODateWithMs);
    entry.fields = json[u"fields"].toVariant().toStringList();
    entry.isConflict = json[u"conflict"].toBool();
    entry.reversal = Reversal::fromJson(json[u"undo"]);
    for (const auto outcome : {JournalEntry::Outcome::Succeeded, JournalEntry::Outcome::Failed}) {
        if (json[u"outcome"] == outcomeName(outcome))
            entry.outcome = outcome;
    }
    return entry;
}

void readInto(Journal::Contents &contents, QHash<QString, qsizetype> &positions, const QString &path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        if (file.exists())
            contents.problems.append(u"Cannot read %1: %2."_s.arg(path, file.errorString()));
        return;
    }
    int unreadable = 0;
    while (!file.atEnd()) {
        const QByteArray line = file.readLine().trimmed();
        const QJsonDocument json = QJsonDocument::fromJson(line);
        if (json[u"version"] != Journal::formatVersion) {
            unreadable += line.isEmpty() ? 0 : 1;
            continue;
        }
        const JournalEntry entry = fromJson(json);
        if (positions.contains(entry.id)) {
            contents.entries[positions.value(entry.id)] = entry;
        } else {
            positions.insert(entry.id, contents.entries.size());
            contents.entries.append(entry);
        }
    }
    if (unreadable > 0) {
        contents.problems.append(
            u"Not shown: %1 of %2, damaged or from a newer Pilothouse."_s.arg(counted(unreadable, u"line"_s), path));
    }
}

} // namespace

QString outcomeName(JournalEntry::Outcome outcome)
{
    constexpr std::array names{"unknown", "succeeded", "failed"};
    return QString::fromLatin1(names.at(std::to_underlying(outcome)));
}

Journal::Journal(QString folder)
    : m_folder(std::move(folder))
{
}

Result<> Journal::record(const JournalEntry &entry)
{
    QFile file(m_folder + currentFile);
    QDir().mkpath(m_folder);
    if (file.size() > maxFileSize) {
        std::error_code ignored; // Another process may have just done it.
        std::filesystem::rename(file.filesystemFileName(), QFile(m_folder + previousFile).filesystemFileName(),
                                ignored);
    }

    QByteArray line = toLine(entry);
    const bool opened = file.open(QIODevice::ReadWrite | QIODevice::Append | QIODevice::Unbuffered,
                                  QFileDevice::ReadOwner | QFileDevice::WriteOwner);
    // A full disk can leave half a line, which must not swallow this one.
    if (opened && file.size() > 0 && file.seek(file.size() - 1) && file.read(1) != "\n")
        line.prepend('\n');
    if (!opened || file.write(line) != line.size()) {
        return failure(Error::Kind::Refused,
                       u"Cannot write the journal %1: %2."_s.arg(file.fileName(), file.errorString()),
                       u"Nothing is changed without a record. Free some space or correct its permissions."_s);
    }
    if (entry.reversal && !entry.reversal->isFitForDisk)
        m_unstoredReversals.insert(entry.id, *entry.reversal);
    emit recorded(entry);
    return {};
}

std::optional<Reversal> Journal::reversalOf(const JournalEntry &entry) const
{
    return m_unstoredReversals.contains(entry.id) ? m_unstoredReversals.value(entry.id) : entry.reversal;
}

Journal::Contents Journal::read(const QString &folder)
{
    Contents contents;
    QHash<QString, qsizetype> positions;
    readInto(contents, positions, folder + previousFile);
    readInto(contents, positions, folder + currentFile);
    return contents;
}

} // namespace Pilothouse
