#include "controllers/kmssecrets/crypto/pkcs12.h"

#include "controllers/kmssecrets/crypto/openssl.h"
#include "controllers/kmssecrets/crypto/pem.h"

#include <QMessageAuthenticationCode>

#include <openssl/pkcs12.h>

namespace Pilothouse::Kms {
namespace {

constexpr int iterations = 2048;
constexpr int saltLength = 16;
/// A file says how often its password is stretched, and so how long reading it takes.
constexpr long mostIterations = 1'000'000;

void freeCertificates(STACK_OF(X509) * certificates)
{
    sk_X509_pop_free(certificates, X509_free);
}

void freeBags(STACK_OF(PKCS12_SAFEBAG) * bags)
{
    sk_PKCS12_SAFEBAG_pop_free(bags, PKCS12_SAFEBAG_free);
}

void freeSafes(STACK_OF(PKCS7) * safes)
{
    sk_PKCS7_pop_free(safes, PKCS7_free);
}

using Key = Owned<EVP_PKEY, EVP_PKEY_free>;
using KeyInfo = Owned<PKCS8_PRIV_KEY_INFO, PKCS8_PRIV_KEY_INFO_free>;
using Certificate = Owned<X509, X509_free>;
using Bags = Owned<STACK_OF(PKCS12_SAFEBAG), freeBags>;

QByteArray pemOf(const X509 *certificate)
{
    return certificate ? PemBlock{"CERTIFICATE", derOf(certificate, i2d_X509)}.text() : QByteArray();
}

Key keyIn(const QByteArray &pem)
{
    for (const PemBlock &block : pemBlocksOf(pem)) {
        if (block.type.endsWith("PRIVATE KEY"))
            return Key(fromDer(block.der, d2i_AutoPrivateKey));
    }
    return {};
}

PKCS12_SAFEBAG *encryptedBag(const EVP_PKEY *key, const QByteArray &password, QByteArray salt, QByteArray vector)
{
    const KeyInfo info(EVP_PKEY2PKCS8(key));
    X509_ALGOR *scheme =
        PKCS5_pbe2_set_iv(EVP_aes_256_cbc(), iterations, roomIn(salt), saltLength, roomIn(vector), NID_hmacWithSHA256);
    X509_SIG *sealed = PKCS8_set0_pbe(password.constData(), static_cast<int>(password.size()), info.get(), scheme);
    return sealed ? PKCS12_SAFEBAG_create0_pkcs8(sealed) : nullptr;
}

} // namespace

Result<KeyStore> readPkcs12(const QByteArray &file, const QByteArray &password)
{
    const Owned<PKCS12, PKCS12_free> archive(fromDer(file, d2i_PKCS12));
    if (!archive)
        return malformed(u"its argument is not PKCS#12. A key that ends in .b64 is decoded when it is fetched"_s);
    const ASN1_INTEGER *count = nullptr;
    PKCS12_get0_mac(nullptr, nullptr, nullptr, &count, archive.get());
    if (count && ASN1_INTEGER_get(count) > mostIterations)
        return failure(Error::Kind::Refused, u"its password is stretched more than %L1 times"_s.arg(mostIterations));

    EVP_PKEY *rawKey = nullptr;
    X509 *rawLeaf = nullptr;
    STACK_OF(X509) *rawChain = nullptr;
    if (!PKCS12_parse(archive.get(), password.constData(), &rawKey, &rawLeaf, &rawChain))
        return failure(Error::Kind::Refused,
                       u"the password is wrong, or the file is encrypted with RC2, which is not supported"_s);
    const Key key(rawKey);
    const Certificate leaf(rawLeaf);
    const Owned<STACK_OF(X509), freeCertificates> chain(rawChain);
    if (!key)
        return malformed(u"the file holds no private key"_s);

    const KeyInfo info(EVP_PKEY2PKCS8(key.get()));
    KeyStore store{PemBlock{"PRIVATE KEY", derOf(info.get(), i2d_PKCS8_PRIV_KEY_INFO)}.text(), pemOf(leaf.get())};
    for (int i = 0; i < sk_X509_num(chain.get()); ++i)
        store.certificates += pemOf(sk_X509_value(chain.get(), i));
    return store;
}

Result<QByteArray> writePkcs12(const KeyStore &store, const QByteArray &password)
{
    const Key key = keyIn(store.key);
    const QList<PemBlock> certificates = pemBlocksOf(store.certificates, "CERTIFICATE");
    if (!key || certificates.isEmpty())
        return malformed(key ? u"there is no certificate in PEM form"_s
                             : u"there is no unencrypted private key in PEM form"_s);
    const QByteArray noise =
        QMessageAuthenticationCode::hash(store.certificates + password, store.key, QCryptographicHash::Sha512);
    const auto part = [&noise](int index) { return noise.sliced(qsizetype(index) * saltLength, saltLength); };
    QByteArray keyId = QCryptographicHash::hash(certificates.first().der, QCryptographicHash::Sha1);
    const auto tie = [&keyId](PKCS12_SAFEBAG *bag) {
        return PKCS12_add_localkeyid(bag, roomIn(keyId), static_cast<int>(keyId.size()));
    };

    const Bags certificateBags(sk_PKCS12_SAFEBAG_new_null());
    for (const PemBlock &block : certificates) {
        const Certificate certificate(fromDer(block.der, d2i_X509));
        if (!certificate)
            return malformed(u"a certificate cannot be read"_s);
        sk_PKCS12_SAFEBAG_push(certificateBags.get(), PKCS12_SAFEBAG_create_cert(certificate.get()));
    }
    const Bags keyBags(sk_PKCS12_SAFEBAG_new_null());
    PKCS12_SAFEBAG *keyBag = encryptedBag(key.get(), password, part(0), part(1));
    if (!keyBag)
        return malformed(u"the key cannot be encrypted"_s);
    sk_PKCS12_SAFEBAG_push(keyBags.get(), keyBag);
    tie(keyBag);
    tie(sk_PKCS12_SAFEBAG_value(certificateBags.get(), 0));

    const Owned<STACK_OF(PKCS7), freeSafes> safes(sk_PKCS7_new_null());
    for (const Bags *bags : {&certificateBags, &keyBags})
        sk_PKCS7_push(safes.get(), PKCS12_pack_p7data(bags->get()));
    const Owned<PKCS12, PKCS12_free> archive(PKCS12_add_safes(safes.get(), 0));
    QByteArray salt = part(2);
    if (!archive
        || !PKCS12_set_mac(archive.get(), password.constData(), -1, roomIn(salt), saltLength, iterations, EVP_sha256()))
        return malformed(u"the file cannot be made"_s);
    return derOf(archive.get(), i2d_PKCS12);
}

} // namespace Pilothouse::Kms
