#include "controllers/kustomizations/diff/noise.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

/// A label cannot hold a plus.
bool repeats(const FieldDiff &field, QString versionBefore, QString versionAfter)
{
    versionBefore.replace(u'+', u'_');
    versionAfter.replace(u'+', u'_');
    return !versionBefore.isEmpty() && field.before.isString()
           && field.before.toString().replace(u'+', u'_').replace(versionBefore, versionAfter)
                  == field.after.toString().replace(u'+', u'_');
}

bool isChecksum(const FieldDiff &field)
{
    static const QRegularExpression name(u"checksum|hash|sha256"_s, QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression sum(uR"(\A([0-9a-f]{8,}|\*\*\*.*)\z)"_s);
    return field.keys.last().contains(name) && field.before.toString().contains(sum)
           && field.after.toString().contains(sum);
}

} // namespace

qsizetype Noise::foldIn(ObjectDiff &diff) const
{
    return diff.fields.removeIf([&](const FieldDiff &field) {
        const FieldPath holder = field.keys.mid(field.keys.size() - 3, 2);
        const bool isMetadata = holder.value(0) == u"metadata" && !field.keys.contains(u"volumeClaimTemplates");
        if (isMetadata
            && (repeats(field, before.version, after.version) || repeats(field, before.appVersion, after.appVersion)))
            return true;
        const QByteArray steadyPart = randomAfter.value(diff.id).value(field.keys);
        const bool isOnlyRedrawn = !steadyPart.isEmpty() && steadyPart == randomBefore.value(diff.id).value(field.keys);
        return (isMetadata && isChecksum(field)) || isOnlyRedrawn;
    });
}

} // namespace Pilothouse::Flux
