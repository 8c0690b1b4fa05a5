target_sources(pilothouse_kustomizations PRIVATE
    access.cpp access.h
    applycontroller.cpp applycontroller.h
    archive.cpp archive.h
    artifacts.cpp artifacts.h
    blame.cpp blame.h
    builtintypes.cpp builtintypes.h
    chain.cpp chain.h
    clone.cpp clone.h
    dependencies.cpp dependencies.h
    display.cpp display.h
    events.cpp events.h
    fluxfinder.cpp fluxfinder.h
    fluxflags.cpp fluxflags.h
    health.cpp health.h
    history.cpp history.h
    installation.cpp installation.h
    inventory.cpp inventory.h
    liverenderer.cpp liverenderer.h
    localsources.cpp localsources.h
    losses.cpp losses.h
    manifests.cpp manifests.h
    mismatch.cpp mismatch.h
    normalization.cpp normalization.h
    planner.cpp planner.h
    pruning.cpp pruning.h
    rehearsal.cpp rehearsal.h
    rendering.cpp rendering.h
    round.h
    sourcespec.cpp sourcespec.h
    spec.cpp spec.h
    stages.cpp stages.h
    standing.cpp standing.h
    status.cpp status.h
    takeover.cpp takeover.h
    waits.cpp waits.h
    workingcopy.cpp workingcopy.h
)
qt_add_resources(pilothouse_kustomizations builtintypes PREFIX /builtintypes
    BASE ${PROJECT_SOURCE_DIR}/resources/builtintypes FILES ${PROJECT_SOURCE_DIR}/resources/builtintypes/types.json)
