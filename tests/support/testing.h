#pragma once

// What every test needs: waiting for tasks and conditions, and readable failures.

#include "core/base/async.h"
#include "core/graph/state.h"
#include "core/objects/object.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QTest>

using namespace Pilothouse;

/// Generous, because CI runs two control planes on two cores. A passing test never waits this long.
/// PILOTHOUSE_TEST_WAIT has it in milliseconds, for when you work on one that fails.
inline const int waitLimit = qEnvironmentVariable("PILOTHOUSE_TEST_WAIT", u"60000"_s).toInt();

#define EVENTUALLY(condition) QVERIFY2(QTest::qWaitFor([&] { return bool(condition); }, waitLimit), "never came true")

#define EVENTUALLY_EQUAL(actual, expected)                                                                             \
    do {                                                                                                               \
        std::ignore = QTest::qWaitFor([&] { return (actual) == (expected); }, waitLimit);                              \
        QCOMPARE(actual, expected);                                                                                    \
    } while (false)

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString lack = lackOf(text, part);                                                                       \
        QVERIFY2(lack.isEmpty(), qPrintable(lack));                                                                    \
    } while (false)

#define VERIFY_OK(result) QCOMPARE(errorText(result), QString())

inline QString lackOf(const QString &whole, const QString &part)
{
    return whole.contains(part) ? QString() : u"\"%1\" is not in: %2"_s.arg(part, whole);
}

template<typename T>
QString errorText(const Result<T> &result)
{
    return result ? QString() : result.error().text();
}

/// Ends the test program if there is none.
template<typename T>
T valueOf(const std::optional<T> &optional)
{
    if (optional)
        return *optional;
    qFatal("A value is missing");
}

/// Runs the event loop until \a task has ended.
template<typename T>
T finish(Task<T> task)
{
    return QCoro::waitFor(std::move(task));
}

/// The first document of a fixture.
QJsonObject yaml(const QString &text);
QString writeFile(const QString &path, const QByteArray &bytes);
QByteArray contentsOf(const QString &path);

namespace Pilothouse {

char *toString(State state);
char *toString(const ObjectId &id);
char *toString(Error::Kind kind);

} // namespace Pilothouse
