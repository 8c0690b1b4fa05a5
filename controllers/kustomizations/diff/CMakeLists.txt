target_sources(pilothouse_kustomizations PRIVATE
    clusterdiff.cpp clusterdiff.h
    difftext.cpp difftext.h
    objectdiff.cpp objectdiff.h
    renderdiff.cpp renderdiff.h
)
