target_sources(pilothouse_kustomizations PRIVATE
    artifactgenerator.cpp artifactgenerator.h
    digest.h
    git.cpp git.h
    glob.cpp glob.h
    ignorerules.cpp ignorerules.h
    manifest.cpp manifest.h
    memo.h
    paths.cpp paths.h
    problem.h
    program.cpp program.h
    sourcefile.cpp sourcefile.h
    sourcetree.cpp sourcetree.h
)
