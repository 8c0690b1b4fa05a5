find_package(KF6Archive REQUIRED)

pilothouse_library(pilothouse_kustomizations)
qt_add_resources(pilothouse_kustomizations builtintypes PREFIX /builtintypes
    BASE ${PROJECT_SOURCE_DIR}/resources/builtintypes FILES ${PROJECT_SOURCE_DIR}/resources/builtintypes/types.json)
target_link_libraries(pilothouse_kustomizations PUBLIC pilothouse_core PRIVATE KF6::Archive)
target_precompile_headers(pilothouse_kustomizations REUSE_FROM pilothouse_core)
