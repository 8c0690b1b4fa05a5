#include "controllers/kustomizations/source/sourcefile.h"

#include "controllers/kustomizations/source/digest.h"
#include "core/base/files.h"
#include "core/base/memo.h"

#include <QJsonArray>
#include <QRegularExpression>
#include <QTextStream>

namespace Pilothouse::Flux {

SourceFile::SourceFile(QString origin, Loader loader)
    : m_origin(std::move(origin))
    , m_loader(std::move(loader))
{
}

SourceFile::SourceFile(QString origin, const QString &place)
    : m_origin(std::move(origin))
    , m_loader([place] { return readFile(place, maxMebibytes); })
    , m_place(place)
{
}

bool SourceFile::standsFor(const SourceFile &other) const
{
    return m_wasRead && m_bytes && m_stamp && m_place == other.m_place && m_origin == other.m_origin
           && m_stamp == FileStamp::of(m_place);
}

const Result<QByteArray> &SourceFile::bytes() const
{
    std::call_once(m_reading, [this] {
        if (const auto stamp = m_place.isEmpty() ? std::nullopt : FileStamp::of(m_place);
            stamp && stamp->isConclusive())
            m_stamp = stamp;
        m_bytes = m_loader();
        m_digest = m_bytes ? digestOf(*m_bytes) : QByteArray();
        m_wasRead = true;
    });
    return m_bytes;
}

const QByteArray &SourceFile::digest() const
{
    std::ignore = bytes();
    return m_digest;
}

QString SourceFile::text() const
{
    return QTextStream(bytes().value_or(QByteArray())).readAll();
}

const Result<QList<Yaml::Document>> &SourceFile::documents() const
{
    // Every save makes a new tree, nearly all of whose files have been parsed before. Freeing it would delay the exit.
    static auto &parsed = *new Memo<Result<QList<Yaml::Document>>>(64);
    std::call_once(m_parsing, [this] {
        if (const auto known = bytes() ? parsed.find(digest()) : std::nullopt) {
            m_documents = *known;
            return;
        }
        m_documents = bytes().and_then(Yaml::read);
        if (bytes())
            parsed.keep(digest(), m_documents, bytes()->size());
    });
    return m_documents;
}

std::optional<Error> SourceFile::parseFault() const
{
    if (documents())
        return std::nullopt;
    const QString &message = documents().error().message;
    if (!bytes())
        return errorAt(message, {m_origin}, Error::Kind::Refused);
    const int line = message.section(u':', 0, 0).section(u' ', 1).toInt();
    if (failedWith(documents(), Error::Kind::Refused))
        return errorAt(message.section(u": "_s, 1), {m_origin, line}, Error::Kind::Refused);
    const QStringList lines = text().split(u'\n');
    static const QRegularExpression conflictMark(u"^<{7} .*"_s);
    static const QRegularExpression tabbed(u"^ *\t"_s);
    if (const qsizetype mark = lines.indexOf(conflictMark); mark >= 0)
        return errorAt(u"a merge conflict is not resolved"_s, {m_origin, static_cast<int>(mark) + 1});
    const bool hasTab = lines.value(line - 1).contains(tabbed);
    return errorAt(hasTab ? u"it is indented with a tab, and YAML takes only spaces"_s : message.section(u": "_s, 1),
                   {m_origin, line});
}

std::optional<Error> SourceFile::faultForKustomize() const
{
    if (!documents())
        return parseFault();
    for (const Yaml::Document &document : *documents()) {
        if (document.repeatedKeyLine > 0)
            return errorAt(u"this key is given twice, or a --- is missing above it"_s,
                           {m_origin, document.repeatedKeyLine});
    }
    const QByteArrayList lines = isUtf16() ? QByteArrayList() : bytes()->split('\n');
    const auto garbled = std::ranges::find_if_not(lines, &QByteArray::isValidUtf8);
    if (garbled == lines.end())
        return std::nullopt;
    return errorAt(u"it is not saved as UTF-8"_s, {m_origin, static_cast<int>(garbled - lines.begin()) + 1});
}

bool SourceFile::isUtf16() const
{
    return bytes() && (bytes()->startsWith("\xff\xfe") || bytes()->startsWith("\xfe\xff"));
}

QList<Manifest> SourceFile::manifests() const
{
    QList<Manifest> manifests;
    for (const Yaml::Document &document : documents().value_or(QList<Yaml::Document>())) {
        const Origin origin{{m_origin, document.line}, document.lines, *bytes()};
        const QJsonValue items = document.value[u"items"];
        if (!document.value[u"kind"].toString().endsWith(u"List") || items.isUndefined()) {
            manifests.emplaceBack(document.value.toObject(), origin);
            continue;
        }
        for (int index = 0; const QJsonValue item : items.toArray())
            manifests.emplaceBack(item.toObject(), Origin{origin.of(u"items[%1]"_s.arg(index++))});
    }
    return manifests;
}

SourceFilePtr fileHolding(const QByteArray &bytes, const QString &origin)
{
    return std::make_shared<SourceFile>(origin, [bytes] { return bytes; });
}

SourceFilePtr misnamedFile(const QString &origin)
{
    return std::make_shared<SourceFile>(origin, [origin]() -> Result<QByteArray> {
        return failure(Error::Kind::BadInput,
                       u"The name of %1 is not UTF-8, so Flux cannot open it. Rename it."_s.arg(origin));
    });
}

} // namespace Pilothouse::Flux
