#include "core/settings/tuning.h"

namespace Pilothouse {

Result<TunableValues> tuned(const QList<Tunable> &tunables, const TunableValues &flags, const TunableValues &stored)
{
    TunableValues values;
    for (const Tunable &tunable : tunables) {
        const QString given = flags.value(tunable.name);
        const QString kept = stored.value(tunable.name, tunable.fallback);
        const QString value = tunable.isRepeatable ? joinedValues(kept, given) : flags.value(tunable.name, kept);
        if (const std::optional<QString> fault = tunable.faultIn(value)) {
            const bool isFromFlag = flags.contains(tunable.name) && given.contains(*fault);
            const QString origin = isFromFlag ? u"--%1"_s : u"%1 in the settings file"_s;
            return failure(Error::Kind::BadInput,
                           u"\"%1\" is not a valid %2 for %3."_s.arg(*fault, tunable.valueName.toLower(),
                                                                     origin.arg(tunable.name)),
                           u"See pilothouse --help."_s);
        }
        if (const QString name = unconfirmedName(tunable.name); stored.contains(name))
            values.insert(name, stored.value(name));
        const bool isGiven = flags.contains(tunable.name) || stored.contains(tunable.name);
        values.insert(tunable.name, isGiven || tunable.variable.isEmpty()
                                        ? value
                                        : qEnvironmentVariable(qPrintable(tunable.variable)));
    }
    for (const auto &[name, value] : flags.asKeyValueRange())
        values.insert(keyOf(name, Origin::Flag), value);
    for (const auto &[name, value] : stored.asKeyValueRange())
        values.insert(keyOf(name, Origin::Settings), value);
    return values;
}

QString keyOf(const QString &name, Origin origin)
{
    // No tunable's name has a colon.
    return name + (origin == Origin::Flag ? u":flag"_s : u":settings"_s);
}

QStringList valuesOf(const Tunable &tunable, const TunableValues &values)
{
    return values.value(tunable.name).split(u' ', Qt::SkipEmptyParts);
}

QString joinedValues(const QString &first, const QString &second)
{
    return u"%1 %2"_s.arg(first, second).trimmed();
}

QString unconfirmedName(const QString &name)
{
    return u"unconfirmed "_s + name;
}

QStringList unconfirmedValuesOf(const Tunable &tunable, const TunableValues &values)
{
    return values.value(unconfirmedName(tunable.name)).split(u' ', Qt::SkipEmptyParts);
}

} // namespace Pilothouse
