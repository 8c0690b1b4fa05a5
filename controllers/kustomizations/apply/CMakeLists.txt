target_sources(pilothouse_kustomizations PRIVATE
    access.cpp access.h
    applycontroller.cpp applycontroller.h
    archive.cpp archive.h
    artifacts.cpp artifacts.h
    chain.cpp chain.h
    dependencies.cpp dependencies.h
    display.cpp display.h
    health.cpp health.h
    inventory.cpp inventory.h
    liverenderer.cpp liverenderer.h
    losses.cpp losses.h
    manifests.cpp manifests.h
    mismatch.cpp mismatch.h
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
