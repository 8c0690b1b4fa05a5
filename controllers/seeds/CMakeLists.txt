pilothouse_library(pilothouse_seeds
    decide.cpp decide.h
    probe.cpp probe.h
    seed.cpp seed.h
    seedcontroller.cpp seedcontroller.h
)
target_link_libraries(pilothouse_seeds PUBLIC pilothouse_core)
target_precompile_headers(pilothouse_seeds REUSE_FROM pilothouse_core)
