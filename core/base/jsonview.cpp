#include "core/base/jsonview.h"

#include <QHashFunctions>
#include <QJsonDocument>

#include <simdjson.h>

#include <bit>

namespace Pilothouse {

using simdjson::dom::element;
using Lookup = simdjson::simdjson_result<element>;

namespace {

template<typename Text>
QString sharedWithRecent(const Text &text)
{
    constexpr qsizetype longestKept = 256;
    if (text.size() > longestKept)
        return text.toString();
    thread_local std::vector<QString> recent(2048);
    QString &slot = recent[qHashBits(text.data(), text.size() * sizeof *text.data(), 1) % recent.size()];
    if (slot != text)
        slot = text.toString();
    return slot;
}

} // namespace

QString sharedString(QByteArrayView utf8)
{
    return sharedWithRecent(QUtf8StringView(utf8));
}

QString sharedString(const QString &text)
{
    return sharedWithRecent(QStringView(text));
}

struct JsonView::Access
{
    static JsonView viewOf(const Lookup &found)
    {
        JsonView view;
        if (found.error() == simdjson::SUCCESS)
            view.m_element = std::bit_cast<decltype(view.m_element)::value_type>(found.value_unsafe());
        return view;
    }

    static Lookup lookUp(const JsonView &view)
    {
        return view.m_element ? Lookup(std::bit_cast<element>(*view.m_element)) : Lookup(simdjson::NO_SUCH_FIELD);
    }
};

JsonView JsonView::operator[](QLatin1StringView key) const
{
    return Access::viewOf(Access::lookUp(*this)[std::string_view(key.data(), key.size())]);
}

bool JsonView::operator==(QLatin1StringView text) const
{
    return isString() && toUtf8() == QByteArrayView(text);
}

bool JsonView::isObject() const
{
    return Access::lookUp(*this).is_object();
}

bool JsonView::isString() const
{
    return Access::lookUp(*this).is_string();
}

QString JsonView::toString(const QString &fallback) const
{
    return isString() ? QString::fromUtf8(toUtf8()) : fallback;
}

QByteArrayView JsonView::toUtf8() const
{
    std::string_view text;
    return Access::lookUp(*this).get(text) == simdjson::SUCCESS ? QByteArrayView(text) : QByteArrayView();
}

qint64 JsonView::toInteger() const
{
    int64_t number = 0;
    return Access::lookUp(*this).get(number) == simdjson::SUCCESS ? number : 0;
}

QVariant JsonView::toVariant() const
{
    const auto element = Access::lookUp(*this);
    if (element.is_string())
        return toSharedString();
    if (element.is_int64())
        return toInteger();
    if (element.is_number() || element.is_bool())
        return QString::fromStdString(simdjson::minify(element.value_unsafe()));
    return {};
}

QJsonObject JsonView::toObject() const
{
    const std::string text = isObject() ? simdjson::minify(Access::lookUp(*this).value_unsafe()) : std::string();
    return QJsonDocument::fromJson(QByteArray::fromStdString(text)).object();
}

QList<JsonView> JsonView::items() const
{
    QList<JsonView> views;
    if (simdjson::dom::array array; Access::lookUp(*this).get(array) == simdjson::SUCCESS) {
        for (const element item : array)
            views.append(Access::viewOf(element(item)));
    }
    return views;
}

QList<std::pair<QByteArrayView, JsonView>> JsonView::members() const
{
    QList<std::pair<QByteArrayView, JsonView>> pairs;
    if (simdjson::dom::object object; Access::lookUp(*this).get(object) == simdjson::SUCCESS) {
        for (const auto [key, value] : object)
            pairs.emplaceBack(key, Access::viewOf(element(value)));
    }
    return pairs;
}

struct JsonTree::Document : simdjson::dom::document
{
};

JsonTree::JsonTree(QByteArrayView text)
    : m_document(std::make_unique<Document>())
{
    thread_local simdjson::dom::parser parser; // For its buffers.
    // simdjson would copy from a null pointer.
    if (!text.isEmpty())
        m_root = JsonView::Access::viewOf(parser.parse_into_document(*m_document, text.data(), text.size()));
}

JsonTree::~JsonTree() = default;

} // namespace Pilothouse
