#include "controllers/kmssecrets/template/certificates.h"

#include "controllers/kmssecrets/crypto/jwk.h"
#include "controllers/kmssecrets/crypto/pem.h"
#include "controllers/kmssecrets/crypto/pkcs12.h"

namespace Pilothouse::Kms::Template {

using namespace GoTemplate;

namespace {

using Text = const QByteArray &;

/// Stretching a password takes about as long as this many ordinary steps.
constexpr qsizetype stepsOfCryptography = 20'000;

QByteArray outcomeOf(const Result<QByteArray> &result)
{
    if (!result)
        throw Fault{.message = result.error().message, .isRefusal = result.error().kind != Error::Kind::BadInput};
    return *result;
}

QByteArray keyIn(Text password, Text file)
{
    return outcomeOf(readPkcs12(file, password).transform([](const KeyStore &store) { return store.key; }));
}

QByteArray certificatesIn(Text password, Text file)
{
    return outcomeOf(readPkcs12(file, password).transform([](const KeyStore &store) { return store.certificates; }));
}

QByteArray withChain(Text certificates, Text key, Text password)
{
    return outcomeOf(writePkcs12({key, certificates}, password)).toBase64();
}

QByteArray withoutChain(Text certificates, Text key, Text password)
{
    return withChain(pemBlocksOf(certificates, "CERTIFICATE").value(0).text(), key, password);
}

} // namespace

Functions certificateFunctions()
{
    Functions functions{
        {"filterPEM", typed([](Text type, Text text) { return outcomeOf(filterPem(type, text)); })},
        {"filterCertChain", typed([](Text part, Text text) { return outcomeOf(filterChain(part, text)); })},
        {"pkcs12key", typed([](Text file) { return keyIn({}, file); })},
        {"pkcs12keyPass", typed(keyIn)},
        {"pkcs12cert", typed([](Text file) { return certificatesIn({}, file); })},
        {"pkcs12certPass", typed(certificatesIn)},
        {"pemToPkcs12", typed([](Text certificates, Text key) { return withoutChain(certificates, key, {}); })},
        {"pemToPkcs12Pass", typed(withoutChain)},
        {"fullPemToPkcs12", typed([](Text certificates, Text key) { return withChain(certificates, key, {}); })},
        {"fullPemToPkcs12Pass", typed(withChain)},
        {"jwkPublicKeyPem", typed([](Text jwk) { return outcomeOf(pemOfJwk(jwk, KeyPart::Public)); })},
        {"jwkPrivateKeyPem", typed([](Text jwk) { return outcomeOf(pemOfJwk(jwk, KeyPart::Private)); })},
    };
    for (Function &function : functions)
        function.steps = stepsOfCryptography;
    return functions;
}

} // namespace Pilothouse::Kms::Template
