find_package(KF6Archive REQUIRED)

pilothouse_library(pilothouse_kustomizations
    actions.cpp actions.h
    analyse.cpp analyse.h
    assess.cpp assess.h
    fluxobject.cpp fluxobject.h
    kustomizationcontroller.cpp kustomizationcontroller.h
    livesecrets.cpp livesecrets.h
    snapshot.h
    unready.cpp unready.h
    variablewatch.cpp variablewatch.h
    wording.cpp wording.h
)
add_subdirectory(apply)
add_subdirectory(build)
add_subdirectory(cel)
add_subdirectory(diff)
add_subdirectory(render)
add_subdirectory(source)
target_link_libraries(pilothouse_kustomizations PUBLIC pilothouse_core PRIVATE KF6::Archive)
target_precompile_headers(pilothouse_kustomizations REUSE_FROM pilothouse_core)
