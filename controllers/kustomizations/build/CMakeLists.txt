target_sources(pilothouse_kustomizations PRIVATE
    batch.cpp batch.h
    buildcache.cpp buildcache.h
    builder.cpp builder.h
    buildfile.cpp buildfile.h
    copiedsecrets.cpp copiedsecrets.h
    diagnosis.cpp diagnosis.h
    errortext.cpp errortext.h
    expansion.cpp expansion.h
    generator.cpp generator.h
    inputs.cpp inputs.h
    kustomization.cpp kustomization.h
    kustomize.cpp kustomize.h
    options.h
    output.h
    outputsecrecy.cpp outputsecrecy.h
    postbuild.cpp postbuild.h
    schemaneed.cpp schemaneed.h
    secrets.cpp secrets.h
    secretvariables.cpp secretvariables.h
    stage.cpp stage.h
    variablelocations.cpp variablelocations.h
    variables.cpp variables.h
)
