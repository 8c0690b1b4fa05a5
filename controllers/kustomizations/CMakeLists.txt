pilothouse_library(pilothouse_kustomizations
    actions.cpp actions.h
    analyse.cpp analyse.h
    assess.cpp assess.h
    fluxobject.cpp fluxobject.h
    kustomizationcontroller.cpp kustomizationcontroller.h
    snapshot.h
    variablewatch.cpp variablewatch.h
)
target_link_libraries(pilothouse_kustomizations PUBLIC pilothouse_core)
target_precompile_headers(pilothouse_kustomizations REUSE_FROM pilothouse_core)
