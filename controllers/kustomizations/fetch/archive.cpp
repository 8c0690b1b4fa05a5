#include "controllers/kustomizations/fetch/archive.h"

#include "core/base/text.h"

#include <KCompressionDevice>
#include <KFilterBase>
#include <QCryptographicHash>
#include <QScopeGuard>

#include <numeric>

// KArchive only inflates here. Its KTar skips PAX records, in which Go keeps every name that is long or not ASCII.

namespace Pilothouse::Flux {
namespace {

constexpr qsizetype blockSize = 512;
constexpr qsizetype maxNameLength = 4096;
const QString damage = u"is damaged or cut short"_s;

std::unexpected<Error> badArchive(const QString &fault, Error::Kind kind = Error::Kind::Failed)
{
    return failure(kind, u"The artifact %1. Nothing was unpacked."_s.arg(fault));
}

/// Of an artifact that Flux may well take.
std::unexpected<Error> refusedArchive(const QString &fault)
{
    return badArchive(fault, Error::Kind::Refused);
}

QByteArray untilNul(const QByteArray &field)
{
    return field.first(qstrnlen(field.constData(), field.size()));
}

struct Header
{
    /// No value if its checksum is wrong.
    static std::optional<Header> in(QByteArray block)
    {
        const auto number = [&block](int start, int length) {
            return untilNul(block.sliced(start, length)).trimmed().toLongLong(nullptr, 8);
        };
        const QByteArray prefix =
            untilNul(block.sliced(257, 6)) == "ustar" ? untilNul(block.sliced(345, 155)) : QByteArray();
        Header header{untilNul(block.first(100)), number(124, 12), block.at(156)};
        if (!prefix.isEmpty())
            header.name.prepend('/').prepend(prefix);
        const qint64 checksum = number(148, 8);
        block.replace(148, 8, QByteArray(8, ' '));
        const auto add = [](qint64 sum, char byte) { return sum + static_cast<uchar>(byte); };
        const bool isSound =
            header.size >= 0 && checksum == std::accumulate(block.cbegin(), block.cend(), qint64(0), add);
        return isSound ? std::optional(header) : std::nullopt;
    }

    QByteArray name;
    qint64 size = 0;
    char type = 0;
};

/// Each record is "LENGTH key=value\n", and the length counts all of that.
QByteArray pathInPaxRecords(QByteArrayView records)
{
    QByteArray path;
    while (!records.isEmpty()) {
        const qsizetype space = records.indexOf(' ');
        const qsizetype length = space < 0 ? 0 : records.first(space).toLongLong();
        if (length < space + 2 || length > records.size())
            break;
        if (const QByteArrayView record = records.sliced(space + 1, length - space - 2); record.startsWith("path="))
            path = record.sliced(5).toByteArray();
        records = records.sliced(length);
    }
    return path;
}

Result<> add(SourceTree &tree, const Header &header, const QByteArray &contents, const QString &originPrefix)
{
    const QString name = QString::fromUtf8(header.name);
    const QString shown = oneLine(name, 120);
    if (name.isEmpty() || name.size() > maxNameLength || name.startsWith(u'/') || name.contains(u'\\')
        || name.split(u'/').contains(u".."))
        return refusedArchive(u"holds \"%1\", which is not a path inside it"_s.arg(shown));

    const QString path = confinedPath(name);
    const bool isFile = header.type == '0' || header.type == '\0';
    bool clashes = isFile && tree.isFolder(path);
    for (QString folder = isFile ? parentPath(path) : path; !tree.isFolder(folder); folder = parentPath(folder))
        clashes = clashes || tree.file(folder);
    if (clashes)
        return badArchive(u"holds \"%1\" among both files and folders"_s.arg(shown));

    if (isFile)
        tree.addFile(path, fileHolding(contents, childPath(originPrefix, path)));
    else if (header.type == '5')
        tree.addFolder(path);
    else if (header.type == '2')
        tree.omit(path, SourceTree::Omission::SymbolicLink);
    else
        return refusedArchive(u"holds \"%1\", which is a hard link or a special file"_s.arg(shown));
    return {};
}

Result<SourceTree> treeIn(const QString &originPrefix, const QByteArray &tar)
{
    SourceTree tree;
    QByteArray nextName;
    qsizetype count = 0;
    for (qsizetype offset = 0; offset + blockSize <= tar.size();) {
        const QByteArray block = tar.sliced(offset, blockSize);
        if (block.count('\0') == blockSize)
            return tree;
        std::optional<Header> header = Header::in(block);
        offset += blockSize;
        if (!header || header->size > tar.size() - offset)
            break;
        const QByteArray contents = tar.sliced(offset, header->size);
        offset += (header->size + blockSize - 1) / blockSize * blockSize;

        if (header->type == 'x' || header->type == 'L') {
            nextName = header->type == 'x' ? pathInPaxRecords(contents) : untilNul(contents);
        } else if (header->type != 'g' && header->type != 'K') {
            if (!nextName.isEmpty())
                header->name = std::exchange(nextName, {});
            count += header->name.count('/') > 32 ? header->name.count('/') : 1;
            if (count > SourceTree::maxEntries)
                return refusedArchive(u"holds more than %L1 files and folders"_s.arg(SourceTree::maxEntries));
            if (const Result<> added = add(tree, *header, contents, originPrefix); !added)
                return failure(added.error());
        }
    }
    return badArchive(damage);
}

} // namespace

/// With the bare filter, since KCompressionDevice drops data at the zeros with which tar pads its output.
Result<QByteArray> inflated(const QByteArray &archive, qint64 maxMebibytes)
{
    const std::unique_ptr<KFilterBase> gzip(KCompressionDevice::filterForCompressionType(KCompressionDevice::GZip));
    if (!archive.startsWith("\x1f\x8b") || !gzip->init(QIODevice::ReadOnly))
        return badArchive(u"is not gzip"_s);
    const auto cleanUp = qScopeGuard([&gzip] { gzip->terminate(); });
    gzip->setInBuffer(archive.constData(), archive.size());
    KFilterBase::Result progress = gzip->readHeader() ? KFilterBase::Ok : KFilterBase::Error;
    QByteArray tar;
    QByteArray piece(1 << 20, Qt::Uninitialized);
    while (progress == KFilterBase::Ok) {
        gzip->setOutBuffer(piece.data(), piece.size());
        progress = gzip->uncompress();
        const qsizetype size = piece.size() - gzip->outBufferAvailable();
        if (tar.size() + size > maxMebibytes << 20)
            return refusedArchive(u"unpacks to more than %1 MiB, which --artifact-limit raises"_s.arg(maxMebibytes));
        tar.append(piece.constData(), size);
    }
    const QByteArray unread = archive.last(gzip->inBufferAvailable());
    return unread.count('\0') == unread.size() ? Result<QByteArray>(tar) : badArchive(damage);
}

Result<> verifyDigest(const QByteArray &bytes, const QString &digest)
{
    static const QMap<QString, QCryptographicHash::Algorithm> algorithms{{{}, QCryptographicHash::Sha256},
                                                                         {u"sha256"_s, QCryptographicHash::Sha256},
                                                                         {u"sha384"_s, QCryptographicHash::Sha384},
                                                                         {u"sha512"_s, QCryptographicHash::Sha512}};
    const auto algorithm = algorithms.constFind(digest.section(u':', -2, -2));
    if (digest.isEmpty() || algorithm == algorithms.cend())
        return refusedArchive(u"has no SHA-2 digest"_s);
    if (QString::fromLatin1(QCryptographicHash::hash(bytes, *algorithm).toHex()) != digest.section(u':', -1))
        return badArchive(u"does not match its digest"_s);
    return {};
}

Result<SourceTree> unpackAs(const QString &originPrefix, const QByteArray &archive, qint64 maxMebibytes)
{
    return inflated(archive, maxMebibytes).and_then(std::bind_front(treeIn, originPrefix));
}

Result<SourceTree> unpack(const QByteArray &archive, const QString &digest, qint64 maxMebibytes)
{
    return verifyDigest(archive, digest).and_then([&] { return unpackAs({}, archive, maxMebibytes); });
}

} // namespace Pilothouse::Flux
