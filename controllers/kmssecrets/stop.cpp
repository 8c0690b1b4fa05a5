#include "controllers/kmssecrets/stop.h"

#include <array>

namespace Pilothouse::Kms {

Stop Stop::by(Step step, const Error &error, const QString &lead)
{
    switch (error.kind) {
    case Error::Kind::Unreachable:
    case Error::Kind::Timeout:
        return {step, lead + error.message, Cause::Network};
    case Error::Kind::Untrusted:
    case Error::Kind::Forbidden:
    case Error::Kind::Refused:
        return {step, lead + error.message, Cause::Console};
    default:
        return {step, lead + error.message, Cause::Cluster};
    }
}

QString Stop::stepName() const
{
    constexpr std::array names{"checking the spec",   "choosing the host",   "checking the identity",
                               "reading the CA",      "logging in",          "fetching the keys",
                               "rendering templates", "writing the targets", "restarting workloads"};
    return QString::fromLatin1(names.at(std::to_underlying(step)));
}

} // namespace Pilothouse::Kms
