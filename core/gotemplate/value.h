#pragma once

#include "core/base/result.h"

#include <QMap>

#include <memory>
#include <variant>

namespace Pilothouse::GoTemplate {

/// A Secret holds at most 1 MiB, and its base64 a third more.
constexpr qsizetype maxSize = qsizetype(4) << 20;
constexpr int maxDepth = 100;

/// Unwinds a parse or a run, as a panic does in Go. It never leaves run(), and never quotes a value.
struct Fault
{
    /// For what Go might well run: something that we lack, or a limit of ours.
    static Fault refusal(const QString &message, qsizetype offset = -1) { return {message, offset, true}; }

    QString message;
    qsizetype offset = -1; ///< In the template. Whoever knows it fills it in on the way out.
    bool isRefusal = false;
};

/// One of the Go values that a template can meet. Immutable, and cheap to copy.
class Value
{
public:
    /// What a key that is not there gives. It can be tested and defaulted, and nothing else.
    struct Missing
    {
        QByteArray key;
    };
    struct Bytes
    {
        QByteArray bytes;
    };
    /// A struct of strings. In JSON, the name of each field starts in lower case.
    struct Record
    {
        QList<std::pair<QByteArray, QByteArray>> fields;
    };
    using List = QList<Value>;
    using Map = QMap<QByteArray, Value>;

    Value() = default; ///< Go's nil.
    Value(Missing missing);
    Value(bool truth);
    Value(qint64 integer);
    Value(double number);
    Value(QByteArray text);
    Value(Bytes bytes);
    Value(Record record);
    Value(List items);
    Value(Map members);
    Value(const char *) = delete;

    /// Null unless it is a \c T.
    template<typename T>
    [[nodiscard]] const T *as() const
    {
        if constexpr (std::is_same_v<T, List> || std::is_same_v<T, Map>) {
            const auto *shared = std::get_if<std::shared_ptr<const T>>(&m_data);
            return shared ? shared->get() : nullptr;
        } else {
            return std::get_if<T>(&m_data);
        }
    }

    [[nodiscard]] bool isNil() const { return as<std::monostate>() || as<Missing>(); }
    /// As `if` sees it.
    [[nodiscard]] bool isTrue() const;
    /// "a string", for messages.
    [[nodiscard]] QString typeName() const;
    /// Roughly what it takes to print. Sharing cannot hide a large value from this.
    [[nodiscard]] qsizetype size() const { return m_size; }
    /// Itself, or a Fault if it is a missing key.
    const Value &present() const; // NOLINT(modernize-use-nodiscard)

private:
    void include(const Value &part);

    std::variant<std::monostate, Missing, bool, qint64, double, QByteArray, Bytes, Record, std::shared_ptr<const List>,
                 std::shared_ptr<const Map>>
        m_data;
    qsizetype m_size = 1;
    int m_depth = 0;
};

/// A Fault if \a size is past the limit. Call it before making something large.
void checkSize(qsizetype size);

} // namespace Pilothouse::GoTemplate
