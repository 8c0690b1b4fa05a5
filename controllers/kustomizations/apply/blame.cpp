#include "controllers/kustomizations/apply/blame.h"

namespace Pilothouse::Flux {

bool isOurTrouble(const Error &error, Rights rights)
{
    switch (error.kind) {
    case Error::Kind::Failed:
    case Error::Kind::NotFound:
    case Error::Kind::NotInstalled:
        return false;
    case Error::Kind::Rejected:
        // Throttling, and a gateway on our way there.
        return QList{429, 502, 503, 504}.contains(error.httpStatus);
    case Error::Kind::Forbidden:
        return rights == Rights::Users || error.message.contains(u"cannot impersonate");
    default:
        return true;
    }
}

bool isOurTrouble(const Problem &problem)
{
    static const QStringList signs{
        // Running kustomize.
        u"was not found or cannot be run"_s,
        u", and was stopped"_s,
        u"was killed by signal"_s,
        u"out of memory"_s,
        u"Cannot stage the build"_s,
        u"Cannot read "_s,
        u"What kustomize printed cannot be read"_s,
        // Our limits.
        u" is larger than "_s,
        u"too large to build"_s,
        u"nested more than"_s,
        // Our refusals.
        u"--allow-remote-bases"_s,
        u"cannot be checked"_s,
        u"reads only the first document"_s,
        u"encrypted value"_s,
    };
    return std::ranges::any_of(signs, [&problem](const QString &sign) { return problem.message.contains(sign); });
}

} // namespace Pilothouse::Flux
