#include "app/features/features.h"

#include "app/features/dockercfgfeature.h"
#include "app/features/kmsfeature.h"
#include "app/features/kustomizationsfeature.h"
#include "app/features/podsfeature.h"
#include "app/features/seedsfeature.h"

namespace Pilothouse {
namespace {

const Tunable pluginPath{u"plugin-path"_s, u"FOLDERS"_s, u"Put before PATH, to find credential plugins"_s, QString(),
                         [](const QString & /*text*/) { return true; }};

} // namespace

const QList<Feature> &features()
{
    static const QList<Feature> all{kustomizationsFeature(), kmsFeature(), seedsFeature(), dockercfgFeature(),
                                    podsFeature()};
    return all;
}

QStringList controllerNames()
{
    QStringList names;
    for (const Feature &feature : features())
        names.append(feature.name);
    return names;
}

const QList<Tunable> &tunables()
{
    static const QList<Tunable> all = [] {
        QList<Tunable> found = Session::Options::tunables() << pluginPath;
        for (const Feature &feature : features())
            found += feature.tunables;
        return found;
    }();
    return all;
}

QString tunedPluginPath(const TunableValues &values)
{
    return values.value(pluginPath.name);
}

} // namespace Pilothouse
