find_package(Qt6 6.8 REQUIRED COMPONENTS Test)
# Optimising the tests would double the time to build them, and they spend theirs waiting on servers.
add_compile_options(${pilothouse_warnings} -O0)
add_subdirectory(support)

# pilothouse_test(core/kube/tst_client [LIBRARY...]) builds that file as the test "client".
function(pilothouse_test path)
    cmake_path(GET path FILENAME target)
    string(REPLACE tst_ "" name ${target})
    add_executable(${target} ${path}.cpp)
    target_link_libraries(${target} PRIVATE test_support ${ARGN})
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/run-all-slots $<TARGET_FILE:${target}> ${path}.cpp
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    # Freed memory is overwritten, so that a coroutine which outlives its owner crashes rather than passes.
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "QT_QPA_PLATFORM=offscreen;MALLOC_PERTURB_=165")
endfunction()

pilothouse_test(app/tst_commands Qt6::Gui)
pilothouse_test(app/tst_settings pilothouse_app)
pilothouse_test(controllers/kustomizations/tst_analyse pilothouse_kustomizations)
pilothouse_test(controllers/seeds/tst_seeds pilothouse_seeds)
pilothouse_test(core/base/tst_base)
pilothouse_test(core/graph/tst_graph)
pilothouse_test(core/kube/tst_client)
pilothouse_test(core/kube/tst_cluster)
pilothouse_test(core/kube/tst_kubeconfig)
pilothouse_test(core/kube/tst_objectcache)
pilothouse_test(core/runtime/tst_plan)
pilothouse_test(core/runtime/tst_runtime)
pilothouse_test(core/yaml/tst_yaml)
pilothouse_test(ui/tst_widgets pilothouse_ui)
pilothouse_test(ui/tst_window pilothouse_app)

add_dependencies(tst_commands pilothouse)
target_compile_definitions(tst_commands PRIVATE PILOTHOUSE_PROGRAM="$<TARGET_FILE:pilothouse>")
