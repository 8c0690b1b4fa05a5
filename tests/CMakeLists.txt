find_package(Qt6 6.8 REQUIRED COMPONENTS Test)
# Qt also defines each test's folders, which would keep the tests from sharing a precompiled header.
set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)
# Optimising the tests would double the time to build them, and they spend theirs waiting on servers.
add_compile_options(${pilothouse_warnings} -O0)
set(CMAKE_UNITY_BUILD OFF)
add_subdirectory(support)
add_subdirectory(bench)
add_subdirectory(fuzz)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# pilothouse_test(kube/tst_client [LIBRARY...] [RUNS_PROGRAM]) builds that file as the test "client".
function(pilothouse_test path)
    cmake_parse_arguments(PARSE_ARGV 1 test RUNS_PROGRAM "" "")
    cmake_path(GET path FILENAME target)
    string(REPLACE tst_ "" name ${target})
    add_executable(${target} ${path}.cpp)
    target_link_libraries(${target} PRIVATE test_support ${test_UNPARSED_ARGUMENTS})
    target_precompile_headers(${target} REUSE_FROM test_support)
    if(test_RUNS_PROGRAM)
        add_dependencies(${target} pilothouse)
        target_compile_definitions(${target} PRIVATE PILOTHOUSE_PROGRAM="$<TARGET_FILE:pilothouse>")
    endif()
    add_test(NAME ${name}
        COMMAND ${PROJECT_SOURCE_DIR}/tests/support/run-all-slots $<TARGET_FILE:${target}>
            ${CMAKE_CURRENT_SOURCE_DIR}/${path}.cpp
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
    # Freed memory is overwritten, so that a coroutine which outlives its owner crashes rather than passes.
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "QT_QPA_PLATFORM=offscreen;MALLOC_PERTURB_=165")
endfunction()

add_subdirectory(app)
add_subdirectory(controllers/dockercfg)
add_subdirectory(controllers/kmssecrets)
add_subdirectory(controllers/kustomizations)
add_subdirectory(controllers/pods)
add_subdirectory(controllers/seeds)
add_subdirectory(core)
add_subdirectory(ui)
