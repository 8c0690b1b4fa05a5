find_package(KF6Archive REQUIRED)

# Every build compiles the targets, so that they keep up with the parsers. Only Clang can link them.
add_library(fuzz_targets OBJECT fuzzer.cpp targets.cpp targets.h)
target_include_directories(fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_targets
    PUBLIC pilothouse_dockercfg pilothouse_kmssecrets pilothouse_kustomizations pilothouse_pods KF6::Archive
)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    add_executable(fuzzer EXCLUDE_FROM_ALL)
    target_link_libraries(fuzzer PRIVATE fuzz_targets)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
