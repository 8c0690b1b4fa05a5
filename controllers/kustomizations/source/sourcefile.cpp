#include "controllers/kustomizations/source/sourcefile.h"

#include "controllers/kustomizations/source/digest.h"
#include "controllers/kustomizations/source/memo.h"

#include <QJsonArray>
#include <QTextStream>

namespace Pilothouse::Flux {

SourceFile::SourceFile(QString origin, Loader loader)
    : m_origin(std::move(origin))
    , m_loader(std::move(loader))
{
}

const Result<QByteArray> &SourceFile::bytes() const
{
    std::call_once(m_reading, [this] {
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
    // Every save makes a new tree, nearly all of whose files have been parsed before.
    static Memo<Result<QList<Yaml::Document>>> parsed(64);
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

std::optional<Problem> SourceFile::parseFault() const
{
    if (documents())
        return std::nullopt;
    const QString &message = documents().error().message;
    if (!bytes())
        return Problem{message, {m_origin}};
    const int line = message.section(u':', 0, 0).section(u' ', 1).toInt();
    return Problem{message.section(u": "_s, 1), {m_origin, line}};
}

QList<Manifest> SourceFile::manifests() const
{
    QList<Manifest> manifests;
    for (const Yaml::Document &document : documents().value_or(QList<Yaml::Document>())) {
        const Origin origin{{m_origin, document.line}, document.lines};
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

} // namespace Pilothouse::Flux
