#include "controllers/kmssecrets/crypto/pem.h"

#include "controllers/kmssecrets/crypto/openssl.h"

#include <QRegularExpression>

#include <openssl/x509v3.h>

namespace Pilothouse::Kms {
namespace {

constexpr qsizetype lineLength = 64;
constexpr qsizetype longestChain = 100;

struct ChainLink
{
    [[nodiscard]] bool isRoot() const { return issuerKey.isEmpty() || issuerKey == ownKey; }

    PemBlock block;
    QByteArray ownKey;
    QByteArray issuerKey;
};

QByteArray identifier(const ASN1_OCTET_STRING *id)
{
    return id ? QByteArray(reinterpret_cast<const char *>(ASN1_STRING_get0_data(id)), ASN1_STRING_length(id))
              : QByteArray();
}

Result<QList<ChainLink>> orderedChain(const QByteArray &text)
{
    QList<ChainLink> links;
    for (const PemBlock &block : pemBlocksOf(text, "CERTIFICATE")) {
        const Owned<X509, X509_free> certificate(fromDer(block.der, d2i_X509));
        if (!certificate || links.size() == longestChain)
            return malformed(u"a certificate cannot be read, or there are more than %1"_s.arg(longestChain));
        links.append({block, identifier(X509_get0_subject_key_id(certificate.get())),
                      identifier(X509_get0_authority_key_id(certificate.get()))});
    }
    const auto hasIssued = [](const ChainLink &issuer, const ChainLink &link) {
        return !link.isRoot() && link.issuerKey == issuer.ownKey;
    };
    QList<ChainLink> chain = links;
    chain.removeIf([&](const ChainLink &issuer) {
        return std::ranges::any_of(links, [&](const ChainLink &link) { return hasIssued(issuer, link); });
    });
    if (chain.size() != 1)
        return malformed(chain.isEmpty() ? u"there is no leaf certificate"_s
                                         : u"there are several leaf certificates"_s);
    while (chain.size() < links.size()) {
        const auto issuer =
            std::ranges::find_if(links, [&](const ChainLink &link) { return hasIssued(link, chain.last()); });
        if (issuer == links.end())
            break;
        chain.append(*issuer);
    }
    return chain;
}

} // namespace

QByteArray PemBlock::text() const
{
    QByteArray text = "-----BEGIN " + type + "-----\n" + headers + (headers.isEmpty() ? "" : "\n");
    const QByteArray base64 = der.toBase64();
    for (qsizetype start = 0; start < base64.size(); start += lineLength)
        text += base64.mid(start, lineLength) + '\n';
    return text + "-----END " + type + "-----\n";
}

QList<PemBlock> pemBlocksOf(const QByteArray &text, const QByteArray &type)
{
    static const QRegularExpression block(
        uR"(^-----BEGIN ([^\n-]++)-----[ \t]*\n((?:[^\n:]++:.*\n)*+)([A-Za-z0-9+/=\s]*+)-----END \1-----)"_s,
        QRegularExpression::MultilineOption);
    QList<PemBlock> blocks;
    for (const QRegularExpressionMatch &match : block.globalMatch(QString::fromLatin1(text).remove(u'\r'))) {
        const QByteArray found = match.captured(1).toLatin1();
        if (type.isEmpty() || found.compare(type, Qt::CaseInsensitive) == 0)
            blocks.append({found, QByteArray::fromBase64(match.captured(3).toLatin1()), match.captured(2).toLatin1()});
    }
    return blocks;
}

Result<QByteArray> filterPem(const QByteArray &type, const QByteArray &text)
{
    QByteArray kept;
    for (const PemBlock &block : type.isEmpty() ? QList<PemBlock>() : pemBlocksOf(text, type))
        kept += block.text();
    const bool isAllPem = text.isEmpty() || (!pemBlocksOf(text).isEmpty() && text.trimmed().endsWith("-----"));
    if (kept.isEmpty() && !isAllPem)
        return malformed(u"its argument is not PEM"_s);
    return kept;
}

Result<QByteArray> filterChain(const QByteArray &part, const QByteArray &text)
{
    if (part != "leaf" && part != "intermediate" && part != "root")
        return malformed(u"the part must be \"leaf\", \"intermediate\" or \"root\""_s);
    return orderedChain(text).transform([&part](const QList<ChainLink> &chain) {
        QByteArray kept;
        for (qsizetype i = 0; i < chain.size(); ++i) {
            const bool isIntermediate = i > 0 && !chain[i].isRoot();
            if ((part == "leaf" && i == 0) || (part == "root" && chain[i].isRoot())
                || (part == "intermediate" && isIntermediate))
                kept += chain[i].block.text();
        }
        return kept;
    });
}

} // namespace Pilothouse::Kms
