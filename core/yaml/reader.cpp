#include "core/yaml/reader.h"

#include "core/yaml/linebreaks.h"
#include "core/yaml/scalar.h"

#include <QJsonArray>
#include <QJsonObject>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <map>
#include <optional>
#include <sstream>

namespace Pilothouse::Yaml {
namespace {

constexpr qsizetype usualLevelsWithLines = 4;

QJsonValue taggedScalar(const std::string &tag, const std::string &text)
{
    if (tag == "tag:yaml.org,2002:binary")
        return QString::fromUtf8(QByteArray::fromBase64(QByteArray::fromStdString(text)));
    const bool typed = tag == "?" || (tag.starts_with("tag:yaml.org,2002:") && !tag.ends_with(":str"));
    return typed ? typedScalar(QString::fromStdString(text)) : QString::fromStdString(text);
}

struct LimitPassed : YAML::ParserException
{
    using ParserException::ParserException;
};

/// Builds JSON straight from the parser's events. yaml-cpp's own tree costs several times the memory.
/// The parser has no other way to be stopped than an exception, which read() catches.
class Builder : public YAML::EventHandler
{
public:
    Builder(const LineBreaks &breaks, Numbers numbers, qsizetype levelsWithLines)
        : m_breaks(breaks)
        , m_numbers(numbers)
        , m_levelsWithLines(levelsWithLines)
    {
    }

    QList<Document> takeDocuments() { return std::move(m_documents); }

    /// yaml-cpp reports nothing of what stands in brackets until they close, and holds 200 bytes for each value.
    void noteReadAhead(QByteArrayView text)
    {
        m_valuesAhead += text.count(',') + text.count('[') + text.count('{');
        checkCount(m_valuesAhead);
    }

private:
    struct Value
    {
        QJsonValue json;
        qsizetype size = 1;
        qsizetype height = 0;
        bool isMergeKey = false; ///< In quotes, "<<" is a key like any other.
    };

    struct Member
    {
        QJsonValue json;
        bool isMerged = false; ///< Only those may be given again.
    };

    struct Container
    {
        bool isMap = false;
        YAML::anchor_t anchor = YAML::NullAnchor;
        QString path;
        QJsonArray items = {};
        std::map<QString, Member> members = {}; ///< Inserting into a QJsonObject out of order is quadratic.
        bool hasMergeKey = false;
        std::optional<QString> key = {};
        bool keyMerges = false;
        qsizetype size = 1;
        qsizetype height = 1;
    };

    void OnDocumentStart(const YAML::Mark &mark) override
    {
        // At a stray comma yaml-cpp reports empty documents for ever.
        if (std::exchange(m_documentStart, mark.pos) == mark.pos)
            throw YAML::ParserException(mark, "unexpected character");
        m_anchors.clear();
        m_lines.clear();
        m_repeatedKeyLine = 0;
    }

    void OnDocumentEnd() override { ++m_documentIndex; }

    void OnNull(const YAML::Mark &mark, YAML::anchor_t anchor) override { addLeaf(mark, anchor, {QJsonValue::Null}); }

    void OnScalar(const YAML::Mark &mark, const std::string &tag, YAML::anchor_t anchor,
                  const std::string &text) override
    {
        // Weighted by length, so that aliases cannot multiply a long string either.
        const qsizetype size = 1 + (std::ssize(text) / 64);
        const bool isMergeKey = text == "<<" && (tag == "?" || tag == "tag:yaml.org,2002:merge");
        QJsonValue json = taggedScalar(tag, m_breaks.restored(text, mark.pos));
        const bool isKey = !m_open.isEmpty() && m_open.last().isMap && !m_open.last().key;
        if (json.isDouble() && (isKey || m_numbers == Numbers::AsText))
            json = numberAsText(QString::fromStdString(text));
        addLeaf(mark, anchor, {json, size, 0, isMergeKey});
    }

    void OnAlias(const YAML::Mark &mark, YAML::anchor_t anchor) override
    {
        if (!m_anchors.contains(anchor))
            throw LimitPassed(mark, "an alias refers to the value that contains it");
        addLeaf(mark, YAML::NullAnchor, m_anchors.value(anchor));
    }

    void OnSequenceStart(const YAML::Mark &mark, const std::string & /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override
    {
        open(mark, anchor, false);
    }

    void OnMapStart(const YAML::Mark &mark, const std::string & /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override
    {
        open(mark, anchor, true);
    }

    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

    void open(const YAML::Mark &mark, YAML::anchor_t anchor, bool isMap)
    {
        m_open.emplaceBack(isMap, anchor, begin(mark, 1, 1));
    }

    void close()
    {
        const Container container = m_open.takeLast();
        QJsonObject object;
        for (const auto &[key, member] : container.members)
            object.insert(key, member.json);
        const QJsonValue json = container.isMap ? QJsonValue(object) : QJsonValue(container.items);
        add(container.anchor, {json, container.size, container.height});
    }

    void addLeaf(const YAML::Mark &mark, YAML::anchor_t anchor, const Value &value)
    {
        begin(mark, value.size, value.height);
        add(anchor, value);
    }

    void checkCount(qsizetype values) const
    {
        if (values > maxValues)
            throw LimitPassed(m_mark, "more than " + std::to_string(maxValues) + " values, counting aliases");
    }

    /// Checks the limits for a value that starts at \a mark, notes its line and returns its path.
    QString begin(const YAML::Mark &mark, qsizetype size, qsizetype height)
    {
        m_mark = mark;
        m_valuesAhead = 0;
        m_total += size;
        checkCount(m_total);
        if (m_open.size() + height > maxDepth)
            throw LimitPassed(mark, "nested more than " + std::to_string(maxDepth) + " levels deep");
        if (m_open.isEmpty())
            m_firstLine = mark.line + 1;
        if (m_open.isEmpty() || m_open.size() > m_levelsWithLines)
            return {};

        const Container &parent = m_open.last();
        QString path;
        if (!parent.isMap)
            path = parent.path + u'[' + QString::number(parent.items.size()) + u']';
        else if (parent.key)
            path = parent.path.isEmpty() ? *parent.key : parent.path + u'.' + *parent.key;
        // A block starts on the line below its key, but it is the key that a person looks for.
        const bool seeksKeys = m_levelsWithLines > usualLevelsWithLines;
        m_lines.insert(path, seeksKeys && parent.key ? m_keyLine : mark.line + 1);
        m_keyLine = mark.line + 1;
        return path;
    }

    void add(YAML::anchor_t anchor, const Value &value)
    {
        if (anchor != YAML::NullAnchor)
            m_anchors.insert(anchor, value);
        if (m_open.isEmpty()) {
            if (!value.json.isNull())
                m_documents.append({value.json, m_lines, m_firstLine, m_repeatedKeyLine, m_documentIndex});
            return;
        }

        Container &parent = m_open.last();
        parent.size += value.size;
        parent.height = std::max(parent.height, value.height + 1);
        if (!parent.isMap) {
            parent.items.append(value.json);
        } else if (!parent.key) {
            if (value.json.isArray() || value.json.isObject())
                throw YAML::ParserException(m_mark, "a key must be a scalar");
            if (value.json.isNull())
                throw YAML::ParserException(m_mark, "a key is missing or null; if it is that word, quote it");
            parent.key = value.json.isString() ? value.json.toString() : value.json.toVariant().toString();
            parent.keyMerges = value.isMergeKey;
            const auto known = parent.members.find(*parent.key);
            const bool isRepeated = *parent.key == u"<<" ? std::exchange(parent.hasMergeKey, true)
                                                         : known != parent.members.end() && !known->second.isMerged;
            if (isRepeated && m_repeatedKeyLine == 0)
                m_repeatedKeyLine = m_mark.line + 1;
        } else if (const QString key = std::exchange(parent.key, std::nullopt).value_or(QString()); parent.keyMerges) {
            merge(parent, value.json);
        } else {
            parent.members.insert_or_assign(key, Member{value.json});
        }
    }

    void merge(Container &map, const QJsonValue &sources) const
    {
        const QJsonArray list = sources.isArray() ? sources.toArray() : QJsonArray{sources};
        for (const QJsonValue source : list) {
            if (!source.isObject())
                throw YAML::ParserException(m_mark, "a merge key needs a map or a list of maps");
            const QJsonObject object = source.toObject();
            for (auto member = object.begin(); member != object.end(); ++member)
                map.members.try_emplace(member.key(), member.value(), true);
        }
    }

    const LineBreaks &m_breaks;
    Numbers m_numbers;
    qsizetype m_levelsWithLines;
    QList<Document> m_documents;
    QList<Container> m_open;
    QHash<YAML::anchor_t, Value> m_anchors;
    QHash<QString, int> m_lines;
    YAML::Mark m_mark;
    qsizetype m_total = 0;
    qsizetype m_valuesAhead = 0;
    int m_documentStart = -1;
    int m_documentIndex = 0;
    int m_firstLine = 1;
    int m_keyLine = 1;
    int m_repeatedKeyLine = 0;
};

/// Shows a builder what the parser reads.
class Source : public std::stringbuf
{
public:
    Source(const QByteArray &bytes, Builder &builder)
        : std::stringbuf(bytes.toStdString(), std::ios::in)
        , m_builder(builder)
    {
    }

protected:
    std::streamsize xsgetn(char *piece, std::streamsize room) override
    {
        const std::streamsize size = std::stringbuf::xsgetn(piece, room);
        m_builder.noteReadAhead({piece, size});
        return size;
    }

private:
    Builder &m_builder;
};

/// yaml-cpp misses a quote that is never closed if the last line is blank.
QByteArray withCommentAtEnd(const QByteArray &text)
{
    if (text.endsWith('\n'))
        return text + '#';
    return text.contains('\n') && text.sliced(text.lastIndexOf('\n')).trimmed().isEmpty() ? text + "\n#" : text;
}

Result<QList<Document>> readUpTo(int mostDocuments, const QByteArray &bytes, Numbers numbers,
                                 qsizetype levelsWithLines = usualLevelsWithLines)
{
    const LineBreaks breaks(bytes);
    Builder builder(breaks, numbers, levelsWithLines);
    Source source(withCommentAtEnd(breaks.text()), builder);
    std::istream stream(&source);
    try {
        YAML::Parser parser(stream);
        for (int count = 0; count < mostDocuments && parser.HandleNextDocument(builder); ++count) {}
    } catch (const YAML::Exception &exception) {
        // What follows a colon in yaml-cpp's messages is a piece of the input.
        const QString cause = QString::fromStdString(exception.msg).section(u':', 0, 0);
        const auto kind = dynamic_cast<const LimitPassed *>(&exception) ? Error::Kind::Refused : Error::Kind::BadInput;
        return failure(kind, u"line %1: %2"_s.arg(QString::number(exception.mark.line + 1), cause));
    }
    return builder.takeDocuments();
}

} // namespace

Result<QList<Document>> read(const QByteArray &bytes)
{
    return readUpTo(std::numeric_limits<int>::max(), bytes, Numbers::Typed);
}

Result<QList<Document>> readWithAllLines(const QByteArray &bytes)
{
    return readUpTo(std::numeric_limits<int>::max(), bytes, Numbers::Typed, maxDepth);
}

Result<QList<Document>> readFirst(const QByteArray &bytes, Numbers numbers)
{
    return readUpTo(1, bytes, numbers);
}

} // namespace Pilothouse::Yaml
