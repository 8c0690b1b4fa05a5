#include "controllers/kmssecrets/crypto/jwk.h"

#include "controllers/kmssecrets/crypto/openssl.h"
#include "controllers/kmssecrets/crypto/pem.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <openssl/core_names.h>
#include <openssl/param_build.h>
#include <openssl/x509.h>

#include <deque>

namespace Pilothouse::Kms {
namespace {

/// OpenSSL's builder keeps only pointers, so this keeps what they point to.
class Parameters
{
public:
    explicit Parameters(const QJsonObject &jwk)
        : m_jwk(jwk)
    {
    }

    [[nodiscard]] QByteArray member(const QString &name) const
    {
        return QByteArray::fromBase64(m_jwk[name].toString().toLatin1(), QByteArray::Base64UrlEncoding);
    }

    void addNumber(const char *key, const QString &name)
    {
        const QByteArray bytes = member(name);
        if (!bytes.isEmpty()) {
            const auto &number =
                m_numbers.emplace_back(BN_bin2bn(bytesOf(bytes), static_cast<int>(bytes.size()), nullptr));
            OSSL_PARAM_BLD_push_BN(m_builder.get(), key, number.get());
        }
    }

    void addBytes(const char *key, const QByteArray &bytes)
    {
        OSSL_PARAM_BLD_push_octet_string(m_builder.get(), key, m_texts.emplace_back(bytes).constData(), bytes.size());
    }

    void addText(const char *key, const QString &text)
    {
        OSSL_PARAM_BLD_push_utf8_string(m_builder.get(), key, m_texts.emplace_back(text.toLatin1()).constData(), 0);
    }

    Owned<EVP_PKEY, EVP_PKEY_free> makeKey(const char *algorithm)
    {
        const Owned<OSSL_PARAM, OSSL_PARAM_free> list(OSSL_PARAM_BLD_to_param(m_builder.get()));
        const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(EVP_PKEY_CTX_new_from_name(nullptr, algorithm, nullptr));
        EVP_PKEY *key = nullptr;
        if (context && EVP_PKEY_fromdata_init(context.get()) > 0)
            EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_KEYPAIR, list.get());
        return Owned<EVP_PKEY, EVP_PKEY_free>(key);
    }

private:
    const QJsonObject m_jwk;
    Owned<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free> m_builder{OSSL_PARAM_BLD_new()};
    std::deque<Owned<BIGNUM, BN_clear_free>> m_numbers;
    std::deque<QByteArray> m_texts;
};

QByteArray derOfKey(const QJsonObject &jwk, KeyPart part)
{
    static const QMap<QString, const char *> rsaNumbers{
        {u"n"_s, OSSL_PKEY_PARAM_RSA_N},          {u"e"_s, OSSL_PKEY_PARAM_RSA_E},
        {u"d"_s, OSSL_PKEY_PARAM_RSA_D},          {u"p"_s, OSSL_PKEY_PARAM_RSA_FACTOR1},
        {u"q"_s, OSSL_PKEY_PARAM_RSA_FACTOR2},    {u"dp"_s, OSSL_PKEY_PARAM_RSA_EXPONENT1},
        {u"dq"_s, OSSL_PKEY_PARAM_RSA_EXPONENT2}, {u"qi"_s, OSSL_PKEY_PARAM_RSA_COEFFICIENT1}};
    Parameters parameters(jwk);
    const char *algorithm = "ED25519";
    if (jwk[u"kty"] == "RSA"_L1) {
        algorithm = "RSA";
        for (const auto &[name, key] : rsaNumbers.asKeyValueRange())
            parameters.addNumber(key, name);
    } else if (jwk[u"kty"] == "EC"_L1) {
        algorithm = "EC";
        parameters.addText(OSSL_PKEY_PARAM_GROUP_NAME, jwk[u"crv"].toString());
        parameters.addBytes(OSSL_PKEY_PARAM_PUB_KEY, '\x04' + parameters.member(u"x"_s) + parameters.member(u"y"_s));
        parameters.addNumber(OSSL_PKEY_PARAM_PRIV_KEY, u"d"_s);
    } else if (jwk[u"crv"] == "Ed25519"_L1) {
        parameters.addBytes(OSSL_PKEY_PARAM_PUB_KEY, parameters.member(u"x"_s));
        if (part == KeyPart::Private)
            parameters.addBytes(OSSL_PKEY_PARAM_PRIV_KEY, parameters.member(u"d"_s));
    }
    const auto key = parameters.makeKey(algorithm);
    if (!key || part == KeyPart::Public)
        return derOf(key.get(), i2d_PUBKEY);
    const Owned<PKCS8_PRIV_KEY_INFO, PKCS8_PRIV_KEY_INFO_free> info(EVP_PKEY2PKCS8(key.get()));
    return derOf(info.get(), i2d_PKCS8_PRIV_KEY_INFO);
}

} // namespace

Result<QByteArray> pemOfJwk(const QByteArray &jwk, KeyPart part)
{
    const QJsonObject members = QJsonDocument::fromJson(jwk).object();
    if (part == KeyPart::Private && !members.isEmpty() && !members.contains(u"d"))
        return malformed(u"the JWK has no private part"_s);
    const QByteArray der = derOfKey(members, part);
    if (der.isEmpty())
        return malformed(u"its argument is not a whole RSA, EC or Ed25519 JWK"_s);
    return PemBlock{part == KeyPart::Public ? "PUBLIC KEY" : "PRIVATE KEY", der}.text();
}

} // namespace Pilothouse::Kms
