#pragma once

#include "core/runtime/writing/reversal.h"

#include <QDateTime>
#include <QObject>

namespace Pilothouse {

/// One write. It names the fields that were changed. Only its reversal has values, and a secret one is never stored.
struct JournalEntry
{
    enum class Outcome {
        Unknown, ///< Under way, or its reply or the process was lost.
        Succeeded,
        Failed,
    };

    QString id;
    QDateTime time;
    QString context;
    QString server;
    QString identity;
    QString controller;
    QString trigger;
    QString verb;
    QString target;
    QString reason;
    QStringList fields;
    Outcome outcome = Outcome::Unknown;
    QString message;
    QString run; ///< Shared by the writes of one click, command or automatic pass, and by its lines in the log.

    bool isConflict = false; ///< It has failed because the object had changed meanwhile.
    std::optional<Reversal> reversal = {};

    bool operator==(const JournalEntry &) const = default;
};

QString outcomeName(JournalEntry::Outcome outcome);

/// The record of every write, as JSON lines in one folder. docs/reference/files.md has the format.
///
/// An entry is appended before its write is sent and again with the outcome, so a kill in between loses nothing.
/// Several processes may append at once.
class Journal : public QObject
{
    Q_OBJECT

public:
    static constexpr int formatVersion = 1;
    /// A full file replaces the one before it, so the journal holds between one and two of these.
    static constexpr qint64 maxFileSize = qint64(8) << 20;

    struct Contents
    {
        QList<JournalEntry> entries; ///< Oldest first.
        QStringList problems;
    };

    explicit Journal(QString folder);

    [[nodiscard]] const QString &folder() const { return m_folder; }
    Result<> record(const JournalEntry &entry);
    /// Its own; or else one that was not fit for the disk, if this process has made that write.
    [[nodiscard]] std::optional<Reversal> reversalOf(const JournalEntry &entry) const;

    /// Reads from disk, so call it on a worker. Lines that cannot be read are counted in \c problems.
    static Contents read(const QString &folder);

signals:
    void recorded(const Pilothouse::JournalEntry &entry);

private:
    QString m_folder;
    QHash<QString, Reversal> m_unstoredReversals;
};

} // namespace Pilothouse
