#pragma once

#include <QJsonObject>
#include <QList>
#include <QString>

#include <QVariant>
#include <array>
#include <memory>

namespace Pilothouse {

/// For text that thousands of objects repeat: it shares the string with an equal one that this thread made lately.
QString sharedString(QByteArrayView utf8);
QString sharedString(const QString &text);

/// A value in a JsonTree, which it must not outlive. As with QJsonValue, what is missing or of another type is empty.
class JsonView
{
public:
    [[nodiscard]] JsonView operator[](QLatin1StringView key) const;
    [[nodiscard]] bool operator==(QLatin1StringView text) const;
    [[nodiscard]] bool isObject() const;
    [[nodiscard]] bool isString() const;
    [[nodiscard]] QString toString(const QString &fallback = {}) const;
    [[nodiscard]] QString toSharedString() const { return sharedString(toUtf8()); }
    [[nodiscard]] QByteArrayView toUtf8() const;
    [[nodiscard]] qint64 toInteger() const;
    /// Text, a number, or a truth as text. Anything else is empty.
    [[nodiscard]] QVariant toVariant() const;
    /// A copy that may outlive the tree. It is slow, so keep it for the rare case.
    [[nodiscard]] QJsonObject toObject() const;
    [[nodiscard]] QList<JsonView> items() const;
    /// The keys are in UTF-8.
    [[nodiscard]] QList<std::pair<QByteArrayView, JsonView>> members() const;

private:
    friend class JsonTree;
    struct Access;

    /// simdjson's handle, kept as bytes so that its very large header stays out of ours.
    std::optional<std::array<std::byte, 2 * sizeof(void *)>> m_element;
};

/// Read-only JSON for kinds that come by the ten thousand. It parses ten times as fast as QJsonDocument, but takes no
/// integer beyond 64 bits, which only custom resources can hold.
class JsonTree
{
public:
    explicit JsonTree(QByteArrayView text);
    ~JsonTree();
    Q_DISABLE_COPY_MOVE(JsonTree)

    /// Empty if the text is malformed.
    [[nodiscard]] JsonView root() const { return m_root; }

private:
    struct Document;

    std::unique_ptr<Document> m_document;
    JsonView m_root;
};

} // namespace Pilothouse
