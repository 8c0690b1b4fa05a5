#pragma once

#include "core/base/result.h"

#include <QSqlQuery>
#include <QVariant>

#include <map>

namespace Pilothouse::Timeline {

/// One connection to an SQLite file, for one thread. After a statement has failed, no other is run, so a transaction
/// that is under way is never committed.
class Database
{
public:
    explicit Database(const QString &path);
    ~Database();
    Q_DISABLE_COPY_MOVE(Database)

    /// Gives the rows of its result.
    QList<QVariantList> run(const QString &statement, const QVariantList &values = {});
    [[nodiscard]] const Result<> &outcome() const { return m_outcome; }

private:
    void note(const QSqlError &error);

    QString m_path;
    QString m_connection;
    std::map<QString, QSqlQuery> m_prepared;
    Result<> m_outcome;
};

} // namespace Pilothouse::Timeline
