pkg_check_modules(Graphviz REQUIRED IMPORTED_TARGET libgvc)
find_library(GRAPHVIZ_DOT_LAYOUT gvplugin_dot_layout PATH_SUFFIXES graphviz REQUIRED)

pilothouse_library(pilothouse_pages)
target_link_libraries(pilothouse_pages
    PUBLIC pilothouse_ui pilothouse_dockercfg pilothouse_kmssecrets pilothouse_kustomizations pilothouse_pods
    PRIVATE Qt6::DBus Qt6::Svg PkgConfig::Graphviz ${GRAPHVIZ_DOT_LAYOUT}
)
target_precompile_headers(pilothouse_pages REUSE_FROM pilothouse_ui)
