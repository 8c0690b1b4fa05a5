pilothouse_library(pilothouse_app EXCEPT ^main)
target_link_libraries(pilothouse_app PUBLIC pilothouse_pages pilothouse_seeds PRIVATE Qt6::DBus Qt6::Svg)
target_precompile_headers(pilothouse_app REUSE_FROM pilothouse_ui)

add_executable(pilothouse main.cpp)
set_target_properties(pilothouse PROPERTIES AUTOMOC OFF UNITY_BUILD OFF)
target_link_libraries(pilothouse PRIVATE pilothouse_app)
target_compile_options(pilothouse PRIVATE ${pilothouse_warnings})
target_compile_definitions(pilothouse PRIVATE PILOTHOUSE_VERSION="${PROJECT_VERSION}")
# Graphviz keeps its layout in a folder of its own. The build's own search path would end in an empty entry, which
# means the current folder.
set_target_properties(pilothouse PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS pilothouse)
