target_sources(pilothouse_kustomizations PRIVATE
    cel.cpp cel.h
    syntax.cpp syntax.h
)
