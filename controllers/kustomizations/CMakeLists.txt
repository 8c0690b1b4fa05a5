pilothouse_library(pilothouse_kustomizations
    actions.cpp actions.h
    analyse.cpp analyse.h
    assess.cpp assess.h
    build/batch.cpp build/batch.h
    build/buildcache.cpp build/buildcache.h
    build/builder.cpp build/builder.h
    build/buildfile.cpp build/buildfile.h
    build/diagnosis.cpp build/diagnosis.h
    build/expansion.cpp build/expansion.h
    build/generator.cpp build/generator.h
    build/inputs.cpp build/inputs.h
    build/kustomization.cpp build/kustomization.h
    build/kustomize.cpp build/kustomize.h
    build/options.h
    build/output.h
    build/postbuild.cpp build/postbuild.h
    build/schemaneed.cpp build/schemaneed.h
    build/secrets.cpp build/secrets.h
    build/stage.cpp build/stage.h
    build/variables.cpp build/variables.h
    cel/cel.cpp cel/cel.h
    cel/syntax.cpp cel/syntax.h
    diff/clusterdiff.cpp diff/clusterdiff.h
    diff/difftext.cpp diff/difftext.h
    diff/objectdiff.cpp diff/objectdiff.h
    diff/renderdiff.cpp diff/renderdiff.h
    fluxobject.cpp fluxobject.h
    kustomizationcontroller.cpp kustomizationcontroller.h
    render/catalog.cpp render/catalog.h
    render/checkout.cpp render/checkout.h
    render/crosschecks.cpp render/crosschecks.h
    render/entries.cpp render/entries.h
    render/explain.cpp render/explain.h
    render/livecheckout.cpp render/livecheckout.h
    render/readiness.cpp render/readiness.h
    render/renderer.cpp render/renderer.h
    render/report.cpp render/report.h
    render/selection.cpp render/selection.h
    render/sources.cpp render/sources.h
    render/survey.cpp render/survey.h
    snapshot.h
    source/artifactgenerator.cpp source/artifactgenerator.h
    source/digest.h
    source/git.cpp source/git.h
    source/glob.cpp source/glob.h
    source/ignorerules.cpp source/ignorerules.h
    source/manifest.cpp source/manifest.h
    source/memo.h
    source/paths.cpp source/paths.h
    source/problem.h
    source/program.cpp source/program.h
    source/sourcefile.cpp source/sourcefile.h
    source/sourcetree.cpp source/sourcetree.h
    variablewatch.cpp variablewatch.h
)
target_link_libraries(pilothouse_kustomizations PUBLIC pilothouse_core)
target_precompile_headers(pilothouse_kustomizations REUSE_FROM pilothouse_core)
