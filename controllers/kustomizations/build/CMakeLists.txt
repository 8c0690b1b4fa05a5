target_sources(pilothouse_kustomizations PRIVATE
    batch.cpp batch.h
    buildcache.cpp buildcache.h
    builder.cpp builder.h
    buildfile.cpp buildfile.h
    diagnosis.cpp diagnosis.h
    expansion.cpp expansion.h
    generator.cpp generator.h
    inputs.cpp inputs.h
    kustomization.cpp kustomization.h
    kustomize.cpp kustomize.h
    options.h
    output.h
    postbuild.cpp postbuild.h
    schemaneed.cpp schemaneed.h
    secrets.cpp secrets.h
    stage.cpp stage.h
    variables.cpp variables.h
)
