pilothouse_library(pilothouse_dockercfg
    accountwatch.cpp accountwatch.h
    decide.cpp decide.h
    diagnosis.cpp diagnosis.h
    dockercfgcontroller.cpp dockercfgcontroller.h
    holdings.cpp holdings.h
    image.cpp image.h
    inventory.cpp inventory.h
    names.cpp names.h
    objects.cpp objects.h
    openshift.cpp openshift.h
    payload.cpp payload.h
    plans.cpp plans.h
    pod.cpp pod.h
    podwatch.cpp podwatch.h
    registry.cpp registry.h
    standing.cpp standing.h
)
target_link_libraries(pilothouse_dockercfg PUBLIC pilothouse_core)
target_precompile_headers(pilothouse_dockercfg REUSE_FROM pilothouse_core)
