#pragma once

// Inputs for seeded property tests.

#include <QJsonArray>
#include <QJsonObject>
#include <QRandomGenerator>

/// \a bytes with a few pieces removed, repeated or overwritten.
inline QByteArray mutated(QByteArray bytes, QRandomGenerator &random)
{
    const QByteArray hostile = QByteArrayLiteral(":-[]{},&*!|>'\"#%\\ \t\r\n\0\xff");
    for (int edits = random.bounded(1, 5); edits > 0 && !bytes.isEmpty(); --edits) {
        const qsizetype at = random.bounded(bytes.size());
        const int kind = random.bounded(3);
        if (kind == 0)
            bytes.remove(at, random.bounded(1, 8));
        else if (kind == 1)
            bytes.insert(at, bytes.mid(random.bounded(bytes.size()), 8));
        else
            bytes[at] = hostile[random.bounded(hostile.size())];
    }
    return bytes;
}

/// Made of the pieces that YAML gives a meaning.
inline QString randomText(QRandomGenerator &random)
{
    static const QStringList pieces =
        QString("a~b~yes~null~3~010~1e3~.~ ~  ~: ~:~ #~-~- ~\n~\n\n~\t~\r~\"~'~\\~{~]~*~&~|~%~é~✓~---~/~,").split('~');
    QString text = ""; // Not null: Qt 6.8 crashes when it compares a null key with one that is not ASCII.
    for (int count = random.bounded(5); count > 0; --count)
        text += pieces.at(random.bounded(pieces.size()));
    return text;
}

inline QJsonValue randomJson(QRandomGenerator &random, int depth, bool withNulls = true)
{
    QJsonArray array;
    QJsonObject object;
    switch (random.bounded(depth > 0 ? 8 : 4)) {
    case 0:
        return random.bounded(-1000, 1000) / 4.0;
    case 1:
        return withNulls && random.bounded(2) == 0 ? QJsonValue() : QJsonValue(random.bounded(2) == 0);
    case 2:
    case 3:
        return randomText(random);
    case 4:
        for (int count = random.bounded(4); count > 0; --count)
            array.append(randomJson(random, depth - 1, withNulls));
        return array;
    default:
        for (int count = random.bounded(4); count > 0; --count)
            object.insert(randomText(random), randomJson(random, depth - 1, withNulls));
        return object;
    }
}
