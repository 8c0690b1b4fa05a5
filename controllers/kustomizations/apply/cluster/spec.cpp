#include "controllers/kustomizations/apply/cluster/spec.h"

namespace Pilothouse::Flux {

bool isMarked(const QJsonObject &object, const QString &key, const QString &value)
{
    const auto isIn = [&](QStringView field) {
        return object[u"metadata"][field][keyPrefix + key].toString().compare(value, Qt::CaseInsensitive) == 0;
    };
    return isIn(u"labels") || isIn(u"annotations");
}

} // namespace Pilothouse::Flux
