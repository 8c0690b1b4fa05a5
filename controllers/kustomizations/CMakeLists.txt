find_package(KF6Archive REQUIRED)

pilothouse_library(pilothouse_kustomizations
    actions.cpp actions.h
    analyse.cpp analyse.h
    apply/access.cpp apply/access.h
    apply/applycontroller.cpp apply/applycontroller.h
    apply/archive.cpp apply/archive.h
    apply/artifacts.cpp apply/artifacts.h
    apply/chain.cpp apply/chain.h
    apply/dependencies.cpp apply/dependencies.h
    apply/display.cpp apply/display.h
    apply/health.cpp apply/health.h
    apply/inventory.cpp apply/inventory.h
    apply/liverenderer.cpp apply/liverenderer.h
    apply/losses.cpp apply/losses.h
    apply/manifests.cpp apply/manifests.h
    apply/mismatch.cpp apply/mismatch.h
    apply/planner.cpp apply/planner.h
    apply/pruning.cpp apply/pruning.h
    apply/rehearsal.cpp apply/rehearsal.h
    apply/round.h
    apply/spec.cpp apply/spec.h
    apply/stages.cpp apply/stages.h
    apply/status.cpp apply/status.h
    apply/takeover.cpp apply/takeover.h
    apply/waits.cpp apply/waits.h
    apply/workingcopy.cpp apply/workingcopy.h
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
    unready.cpp unready.h
    variablewatch.cpp variablewatch.h
)
target_link_libraries(pilothouse_kustomizations PUBLIC pilothouse_core PRIVATE KF6::Archive)
target_precompile_headers(pilothouse_kustomizations REUSE_FROM pilothouse_core)
