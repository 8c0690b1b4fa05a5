#include "controllers/kmssecrets/objects/stop.h"

#include <array>

namespace Pilothouse::Kms {

Stop Stop::by(Step step, Error error, const QString &lead)
{
    error.message.prepend(lead);
    return {step, error};
}

bool Stop::isUnreachable() const
{
    return error.kind == Error::Kind::Unreachable || error.kind == Error::Kind::Timeout;
}

bool Stop::isRecorded() const
{
    using enum Error::Kind;
    return !isUnreachable() && error.kind != Untrusted && error.kind != Forbidden && error.kind != Refused;
}

QString Stop::stepName() const
{
    constexpr std::array names{"checking the spec",   "choosing the host",   "checking the identity",
                               "reading the CA",      "logging in",          "fetching the keys",
                               "rendering templates", "writing the targets", "restarting workloads"};
    return QString::fromLatin1(names.at(std::to_underlying(step)));
}

} // namespace Pilothouse::Kms
