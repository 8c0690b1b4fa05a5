#include "controllers/kustomizations/apply/sources/blame.h"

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

} // namespace Pilothouse::Flux
