add_executable(churner churner.cpp figures.h)
target_link_libraries(churner PRIVATE test_support)

add_executable(relay relay.cpp)
target_link_libraries(relay PRIVATE http_stand_in)

add_executable(window-probe figures.h graphprobe.cpp probes.h pulse.h tableprobe.cpp windowprobe.cpp)
target_link_libraries(window-probe PRIVATE test_support pilothouse_app)
add_executable(log-probe logprobe.cpp)
target_link_libraries(log-probe PRIVATE test_support pilothouse_app)
set_target_properties(window-probe log-probe PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
