#include "core/timeline/archive.h"

#include "core/timeline/database.h"

#include <QDir>
#include <QTimeZone>

namespace Pilothouse::Timeline {

namespace {

void makeTables(Database &database)
{
    database.run(u"CREATE TABLE moments (cluster TEXT, kind TEXT, object_group TEXT, object_kind TEXT, namespace TEXT, "
                 "name TEXT, key TEXT, time INTEGER, text TEXT, bad INTEGER, revision TEXT, "
                 "UNIQUE (cluster, kind, object_group, object_kind, namespace, name, key))"_s);
    database.run(u"CREATE INDEX moments_by_time ON moments (time)"_s);
    database.run(u"CREATE TABLE watched (cluster TEXT, start INTEGER, end INTEGER, PRIMARY KEY (cluster, start))"_s);
    database.run(u"PRAGMA user_version = %1"_s.arg(Archive::formatVersion));
}

/// 0 for a file that is new.
Result<int> versionOf(Database &database, const QString &path)
{
    const int version = database.run(u"PRAGMA user_version"_s).value(0).value(0).toInt();
    if (version > Archive::formatVersion)
        return failure(Error::Kind::Refused, u"%1 is from a newer Pilothouse, and is left alone."_s.arg(path));
    return database.outcome().transform([version] { return version; });
}

QDateTime timeIn(const QVariant &milliseconds)
{
    return QDateTime::fromMSecsSinceEpoch(milliseconds.toLongLong(), QTimeZone::UTC);
}

Moment momentIn(const QVariantList &row)
{
    const auto text = [&row](int column) { return row.at(column).toString(); };
    const auto kind =
        std::ranges::find(Moment::kindNames, text(0), [](const char *name) { return QString::fromLatin1(name); });
    return {.time = timeIn(row.at(6)),
            .kind = kind == Moment::kindNames.end() ? Moment::Kind::State
                                                    : static_cast<Moment::Kind>(kind - Moment::kindNames.begin()),
            .object = {{text(1), text(2)}, text(3), text(4)},
            .text = text(7),
            .isBad = row.at(8).toBool(),
            .revision = text(9),
            .key = text(5)};
}

} // namespace

Archive::Archive(const QString &folder, QString cluster)
    : m_path(folder + u"/timeline.sqlite"_s)
    , m_cluster(std::move(cluster))
{
}

Result<> Archive::add(const QList<Moment> &moments, const Period &watched) const
{
    QDir().mkpath(QFileInfo(m_path).path());
    std::ignore = QFile(m_path).open(QFile::NewOnly, QFile::ReadOwner | QFile::WriteOwner);
    Database database(m_path);
    database.run(u"BEGIN IMMEDIATE"_s);
    const Result<int> version = versionOf(database, m_path);
    if (!version)
        return failure(version.error());
    if (*version == 0)
        makeTables(database);

    const QDateTime oldest = watched.end.addDuration(-maxAge);
    for (const Moment &moment : moments) {
        const ObjectId &id = moment.object;
        if (moment.time >= oldest)
            database.run(u"INSERT INTO moments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
                         "ON CONFLICT DO UPDATE SET text = excluded.text, bad = excluded.bad"_s,
                         {m_cluster, moment.kindName(), id.type.group, id.type.kind, id.namespaceName, id.name,
                          moment.key.left(maxTextLength), moment.time.toMSecsSinceEpoch(),
                          moment.text.left(maxTextLength), moment.isBad, moment.revision.left(maxTextLength)});
    }
    if (watched.start.isValid())
        database.run(u"INSERT OR REPLACE INTO watched VALUES (?, ?, ?)"_s,
                     {m_cluster, watched.start.toMSecsSinceEpoch(), watched.end.toMSecsSinceEpoch()});

    database.run(u"DELETE FROM moments WHERE time < ?"_s, {oldest.toMSecsSinceEpoch()});
    database.run(u"DELETE FROM watched WHERE end < ?"_s, {oldest.toMSecsSinceEpoch()});
    if (!moments.isEmpty())
        database.run(
            u"DELETE FROM moments WHERE rowid IN (SELECT rowid FROM moments ORDER BY time DESC LIMIT -1 OFFSET ?)"_s,
            {maxMoments});
    database.run(u"COMMIT"_s);
    return database.outcome();
}

Result<Archive::Contents> Archive::read(const QDateTime &since) const
{
    if (!QFile::exists(m_path))
        return {};
    Database database(m_path);
    const Result<int> version = versionOf(database, m_path);
    if (version.value_or(0) == 0)
        return version.transform([](int) { return Contents(); });

    Contents contents;
    const QVariantList range{m_cluster, since.toMSecsSinceEpoch()};
    for (const QVariantList &row :
         database.run(u"SELECT kind, object_group, object_kind, namespace, name, key, time, text, bad, revision "
                      "FROM moments WHERE +cluster = ? AND time >= ? ORDER BY time DESC"_s,
                      range))
        contents.moments.append(momentIn(row));
    for (const QVariantList &row :
         database.run(u"SELECT start, end FROM watched WHERE cluster = ? AND end >= ? ORDER BY start"_s, range))
        contents.watched.append({timeIn(row.first()), timeIn(row.last())});
    return database.outcome().transform([&contents] { return contents; });
}

} // namespace Pilothouse::Timeline
