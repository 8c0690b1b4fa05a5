# Included before the project's own CMake code by scripts/sanitize and scripts/fuzz.

# The options are compiled in, because the tests start the program with an empty environment.
cmake_path(REPLACE_FILENAME CMAKE_CXX_COMPILER llvm-symbolizer OUTPUT_VARIABLE symbolizer)
file(CONFIGURE OUTPUT sanitizeroptions.cpp CONTENT [[
extern "C" const char *__asan_default_options()
{
    return "log_path='${PROJECT_BINARY_DIR}/reports/report':external_symbolizer_path='${symbolizer}'"
           ":log_exe_name=1:handle_abort=1:print_suppressions=0";
}

extern "C" const char *__ubsan_default_options()
{
    return "print_stacktrace=1";
}
]])
add_library(sanitizer_options INTERFACE)
target_sources(sanitizer_options INTERFACE
    $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${PROJECT_BINARY_DIR}/sanitizeroptions.cpp>
)
link_libraries(sanitizer_options)

add_compile_definitions(_GLIBCXX_ASSERTIONS QT_FORCE_ASSERTS)
add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined)
