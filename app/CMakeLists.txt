pilothouse_library(pilothouse_app
    application.cpp application.h
    cli/automatic.cpp
    cli/checkout.cpp cli/checkout.h
    cli/commands.cpp cli/commands.h
    cli/diff.cpp
    cli/graph.cpp
    cli/local.cpp cli/local.h
    cli/plan.cpp
    cli/plantext.cpp cli/plantext.h
    cli/reconcile.cpp
    cli/render.cpp
    cli/selection.cpp cli/selection.h
    cli/status.cpp
    cli/terminal.cpp cli/terminal.h
    cli/trace.cpp cli/trace.h
    cli/why.cpp
    dockercfgfeature.cpp dockercfgfeature.h
    environment.cpp environment.h
    features.cpp features.h
    interruption.cpp interruption.h
    invocation.cpp invocation.h
    kmsfeature.cpp kmsfeature.h
    openwindow.cpp openwindow.h
    origins.h
    podsfeature.cpp podsfeature.h
    settings.cpp settings.h
    tuning.cpp tuning.h
    userworkspace.cpp userworkspace.h
)
target_link_libraries(pilothouse_app PUBLIC pilothouse_ui PRIVATE pilothouse_dockercfg pilothouse_kmssecrets pilothouse_pods pilothouse_seeds)
target_precompile_headers(pilothouse_app PRIVATE ${pilothouse_common_headers})

add_executable(pilothouse main.cpp)
target_link_libraries(pilothouse PRIVATE pilothouse_app)
target_compile_options(pilothouse PRIVATE ${pilothouse_warnings})
target_compile_definitions(pilothouse PRIVATE PILOTHOUSE_VERSION="${PROJECT_VERSION}")
# Graphviz keeps its layout in a folder of its own. The build's own search path would end in an empty entry, which
# means the current folder.
set_target_properties(pilothouse PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS pilothouse)
