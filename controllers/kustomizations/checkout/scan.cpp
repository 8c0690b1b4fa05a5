#include "controllers/kustomizations/checkout/scan.h"

#include "controllers/kustomizations/checkout/checkout.h"
#include "controllers/kustomizations/kustomize/generator.h"
#include "controllers/kustomizations/specs/artifactgenerator.h"
#include "core/base/memo.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {
namespace {

/// What is parsed takes about this many times the room of its text.
constexpr qsizetype growthByParsing = 8;

struct RememberedScan
{
    Origin origin;
    FootprintPtr footprint;
    Scan scan;
};

bool isIndexed(const GroupKind &type)
{
    return type == configMapKind || type == secretKind || type == helmReleaseKind || type == artifactGeneratorKind
           || type.group == sourceGroup;
}

} // namespace

Scan Scan::of(const Kustomization &kustomization, const SourceTree &tree, const StopToken &stop)
{
    // Freeing it would delay the exit.
    static auto &remembered = *new Memo<RememberedScan>(256);
    const std::optional<RememberedScan> known = remembered.find(kustomization.fingerprint);
    if (known && known->origin == kustomization.origin && known->footprint->holdsIn(tree))
        return known->scan;

    const auto footprint = std::make_shared<Footprint>();
    const SourceTree traced = tree.tracedInto(footprint);
    const Result<BuildFile> top = buildFileFor(kustomization, traced, {}, scanForDiscovery);
    Scan scan = of(kustomization, traced, top ? Inputs::of(*top, traced, stop) : Inputs());
    if (!stop.stop_requested()) {
        remembered.keep(kustomization.fingerprint, {kustomization.origin, footprint, scan},
                        footprint->byteCount() * growthByParsing);
    }
    return scan;
}

Scan Scan::of(const Kustomization &kustomization, const SourceTree &tree, const Inputs &inputs)
{
    Scan scan = kustomization.remoteCluster.isEmpty() ? of(inputs.definitions) : Scan();
    for (const QString &path : BuildFile::pathsIn(tree, kustomization.folder))
        scan.reads.insert(tree.file(path)->origin());
    for (const SourceFilePtr &file : inputs.files)
        scan.reads.insert(file->origin());
    return scan;
}

Scan Scan::of(const QList<Definition> &definitions)
{
    Scan scan;
    for (Definition definition : definitions) {
        if (definition.id.namespaceName.isEmpty())
            definition.id.namespaceName = fluxNamespace;
        // Those in components are nearly always templates.
        if (!definition.isInComponent && Kustomization::isOne(definition))
            scan.kustomizations.append(std::make_shared<Kustomization>(definition));
        else if (isIndexed(definition.id.type))
            scan.indexed.append(definition);
    }
    return scan;
}

} // namespace Pilothouse::Flux
