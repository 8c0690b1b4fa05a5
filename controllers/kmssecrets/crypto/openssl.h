#pragma once

#include "core/base/result.h"

#include <openssl/crypto.h>

#include <memory>

namespace Pilothouse::Kms {

template<auto Free>
struct Freeing
{
    void operator()(auto *object) const { Free(object); }
};

/// An OpenSSL object, with the function that frees it.
template<typename T, auto Free>
using Owned = std::unique_ptr<T, Freeing<Free>>;

inline const uchar *bytesOf(const QByteArray &data)
{
    return reinterpret_cast<const uchar *>(data.constData());
}

inline uchar *roomIn(QByteArray &data)
{
    return reinterpret_cast<uchar *>(data.data());
}

/// What one of OpenSSL's i2d functions writes; empty if it fails.
template<typename T, typename Encode>
QByteArray derOf(const T *object, Encode encode)
{
    QByteArray der(object ? std::max(encode(object, nullptr), 0) : 0, '\0');
    if (uchar *cursor = roomIn(der); !der.isEmpty())
        encode(object, &cursor);
    return der;
}

/// What one of its d2i functions reads; null if it fails.
template<typename Decode>
auto *fromDer(const QByteArray &der, Decode decode)
{
    const uchar *cursor = bytesOf(der);
    return decode(nullptr, &cursor, der.size());
}

inline std::unexpected<Error> malformed(const QString &message)
{
    return failure(Error::Kind::BadInput, message);
}

} // namespace Pilothouse::Kms
