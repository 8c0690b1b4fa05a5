pilothouse_library(pilothouse_pods
    annotations.cpp annotations.h
    backend.h
    catalog.cpp catalog.h
    comparison.cpp comparison.h
    connection.cpp connection.h
    consulclient.cpp consulclient.h
    consuldestination.cpp consuldestination.h
    decide.cpp decide.h
    destinations.cpp destinations.h
    entry.cpp entry.h
    guesswork.cpp guesswork.h
    injector.cpp injector.h
    injectorflags.cpp injectorflags.h
    lookup.h
    mapping.cpp mapping.h
    neighbours.cpp neighbours.h
    plans.cpp plans.h
    pod.cpp pod.h
    podcontroller.cpp podcontroller.h
    podwatch.cpp podwatch.h
    provenance.cpp provenance.h
    proxy.cpp proxy.h
    settings.cpp settings.h
    tokens.cpp tokens.h
    v1/catalogbackend.cpp v1/catalogbackend.h
    v1/instances.cpp v1/instances.h
    v1/selection.cpp v1/selection.h
    v1/sidecar.cpp v1/sidecar.h
    v2/resourcebackend.cpp v2/resourcebackend.h
    v2/resources.cpp v2/resources.h
)
target_link_libraries(pilothouse_pods PUBLIC pilothouse_core)
target_precompile_headers(pilothouse_pods REUSE_FROM pilothouse_core)
