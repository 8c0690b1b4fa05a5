find_package(Qt6 6.8 REQUIRED COMPONENTS Test)
# Optimising the tests would double the time to build them, and they spend theirs waiting on servers.
add_compile_options(${pilothouse_warnings} -O0)
add_subdirectory(support)
