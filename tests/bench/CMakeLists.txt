add_executable(churner churner.cpp figures.h)
target_link_libraries(churner PRIVATE test_support)

add_executable(relay relay.cpp)
target_link_libraries(relay PRIVATE http_stand_in)

add_executable(window-probe figures.h graphprobe.cpp probes.h pulse.h saveprobe.cpp tableprobe.cpp windowprobe.cpp)
# The linker keeps the first copy of each inline function, so unoptimised code would slow the product down.
target_compile_options(window-probe PRIVATE -O1)
target_include_directories(window-probe PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(window-probe PRIVATE pilothouse_app Qt6::Test)
add_executable(log-probe logprobe.cpp)
target_link_libraries(log-probe PRIVATE test_support pilothouse_app)
set_target_properties(window-probe log-probe PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
