cmake_minimum_required(VERSION 3.25)
project(Pilothouse VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_AUTOMOC ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# moc is given these folders, and would spend most of its time reading the standard library to no purpose.
list(FILTER CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES EXCLUDE REGEX "/c\\+\\+/")

option(CMAKE_UNITY_BUILD "Compile each folder as one unit" ON)
option(BUILD_TESTING "Build the tests and the stand-ins" ON)

find_package(Qt6 6.8 REQUIRED COMPONENTS Core DBus Network Sql WebSockets Widgets Svg)
find_package(QCoro6 REQUIRED COMPONENTS Coro)
find_package(yaml-cpp REQUIRED)
find_package(simdjson REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)
find_package(OpenSSL 3.5 REQUIRED COMPONENTS Crypto)

set(pilothouse_common_headers <QCoroTask> <QDateTime> <QJsonArray> <QJsonDocument> <QJsonObject> <QNetworkReply>
    <QRegularExpression> <expected> <ranges> <stop_token>)
# GCC takes a source in a unity build for a header, and then objects to each coroutine that holds a lambda.
set(pilothouse_warnings -Wall -Wextra -Wpedantic -Wnon-virtual-dtor $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

# pilothouse_library(NAME [EXCEPT REGEX]) makes a library of all sources in and under the current folder.
#
# Headers are included by their path from the project's root, but a library sees only its own folder and those of the
# libraries that it links: an include against the layering does not compile.
function(pilothouse_library name)
    cmake_parse_arguments(PARSE_ARGV 1 library "" EXCEPT "")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.h)
    if(library_EXCEPT)
        list(FILTER sources EXCLUDE REGEX ${library_EXCEPT})
    endif()
    add_library(${name} STATIC ${sources})
    compile_each_folder_as_one(${name} ${sources})

    cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE folder)
    set(view ${PROJECT_BINARY_DIR}/include/${name})
    cmake_path(GET folder PARENT_PATH parent)
    file(MAKE_DIRECTORY ${view}/${parent})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/${folder} SYMBOLIC)
    target_include_directories(${name} PUBLIC ${view})
    target_compile_options(${name} PRIVATE ${pilothouse_warnings})
    target_compile_definitions(${name} PRIVATE QT_NO_CAST_FROM_ASCII QT_NO_CAST_TO_ASCII)
    target_compile_definitions(${name} PUBLIC QT_NO_CONTEXTLESS_CONNECT QT_NO_FOREACH)
endfunction()

# Most of the compiler's time goes to Qt's and QCoro's templates, and this way a folder pays for them once.
# So two files in one folder must not use one name for different things, even in an unnamed namespace.
function(compile_each_folder_as_one target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS ARGN)
        cmake_path(GET source PARENT_PATH folder)
        string(MAKE_C_IDENTIFIER "in_${folder}" group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

include(GNUInstallDirs)
add_subdirectory(core)
add_subdirectory(controllers)
block()
    # The window spends its time in Qt, so optimising it fully would only lengthen the build.
    string(APPEND CMAKE_CXX_FLAGS_RELEASE " -O1")
    add_subdirectory(ui)
    add_subdirectory(app)
endblock()
add_subdirectory(resources)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
