#include "core/kube/transport/privatekey.h"

#include <openssl/pem.h>

namespace Pilothouse {

QSslKey privateKeyFrom(const QByteArray &pem)
{
    // QSslKey must be told the algorithm, and has no name for Ed25519. It takes over the handle.
    const std::unique_ptr<BIO, decltype(&BIO_free)> input(
        BIO_new_mem_buf(pem.constData(), static_cast<int>(pem.size())), BIO_free);
    const auto noPassphrase = [](char *, int, int, void *) { return -1; };
    EVP_PKEY *key = PEM_read_bio_PrivateKey(input.get(), nullptr, noPassphrase, nullptr);
    return key ? QSslKey(key) : QSslKey();
}

} // namespace Pilothouse
