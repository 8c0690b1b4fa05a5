target_sources(pilothouse_kustomizations PRIVATE
    access.cpp access.h
    applycontroller.cpp applycontroller.h
    archive.cpp archive.h
    artifacts.cpp artifacts.h
    builtintypes.cpp builtintypes.h
    chain.cpp chain.h
    dependencies.cpp dependencies.h
    display.cpp display.h
    fluxfinder.cpp fluxfinder.h
    fluxflags.cpp fluxflags.h
    health.cpp health.h
    installation.cpp installation.h
    inventory.cpp inventory.h
    liverenderer.cpp liverenderer.h
    losses.cpp losses.h
    manifests.cpp manifests.h
    mismatch.cpp mismatch.h
    normalization.cpp normalization.h
    planner.cpp planner.h
    pruning.cpp pruning.h
    rehearsal.cpp rehearsal.h
    rendering.cpp rendering.h
    round.h
    spec.cpp spec.h
    stages.cpp stages.h
    status.cpp status.h
    takeover.cpp takeover.h
    waits.cpp waits.h
    workingcopy.cpp workingcopy.h
)
qt_add_resources(pilothouse_kustomizations builtintypes PREFIX /builtintypes
    BASE ${PROJECT_SOURCE_DIR}/resources/builtintypes FILES ${PROJECT_SOURCE_DIR}/resources/builtintypes/types.json)
