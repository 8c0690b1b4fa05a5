#include "core/timeline/database.h"

#include <QSqlError>
#include <QSqlRecord>
#include <QUuid>

namespace Pilothouse::Timeline {

Database::Database(const QString &path)
    : m_path(path)
    , m_connection(QUuid::createUuid().toString())
{
    QSqlDatabase database = QSqlDatabase::addDatabase(u"QSQLITE"_s, m_connection);
    database.setDatabaseName(path);
    if (!database.open())
        note(database.lastError());
}

Database::~Database()
{
    m_prepared.clear();
    QSqlDatabase::removeDatabase(m_connection);
}

QList<QVariantList> Database::run(const QString &statement, const QVariantList &values)
{
    if (!m_outcome)
        return {};
    const bool isNew = !m_prepared.contains(statement);
    if (isNew)
        m_prepared.try_emplace(statement, QSqlDatabase::database(m_connection));
    QSqlQuery &query = m_prepared.at(statement);
    query.setForwardOnly(true);
    const bool isPrepared = !isNew || query.prepare(statement);
    // Qt binds a null string as NULL, which is equal to nothing.
    for (int position = 0; const QVariant &value : values)
        query.bindValue(position++, value == QString() ? u""_s : value);
    if (!isPrepared || !query.exec())
        note(query.lastError());

    QList<QVariantList> rows;
    const int columns = query.record().count();
    while (m_outcome && query.next()) {
        QVariantList &row = rows.emplaceBack();
        for (int column = 0; column < columns; ++column)
            row.append(query.value(column));
    }
    query.finish();
    return rows;
}

void Database::note(const QSqlError &error)
{
    m_outcome = failure(Error::Kind::Failed, u"%1 cannot be used: %2"_s.arg(m_path, error.text()));
}

} // namespace Pilothouse::Timeline
