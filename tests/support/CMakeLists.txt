find_package(ZLIB REQUIRED)
file(GLOB kubelet_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} kubelet/*)
add_library(flux_stand_in STATIC fluxstandin.cpp fluxstandin.h podnetwork.cpp podnetwork.h ${kubelet_sources})
set_target_properties(flux_stand_in PROPERTIES UNITY_BUILD ON)
compile_each_folder_as_one(flux_stand_in fluxstandin.cpp podnetwork.cpp ${kubelet_sources})
target_link_libraries(flux_stand_in PUBLIC http_stand_in Qt6::WebSockets PRIVATE ZLIB::ZLIB)

add_executable(flux-stand-in fluxstandinmain.cpp)
target_link_libraries(flux-stand-in PRIVATE flux_stand_in)

add_library(http_stand_in STATIC httpstandin.cpp httpstandin.h)
target_include_directories(http_stand_in PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(http_stand_in PUBLIC pilothouse_core)

add_library(consul_stand_in STATIC consulstandin.cpp consulstandin.h resourcerules.cpp resourcerules.h)
target_link_libraries(consul_stand_in PUBLIC http_stand_in)

add_library(kms_stand_in STATIC kmsstandin.cpp kmsstandin.h)
target_link_libraries(kms_stand_in PUBLIC http_stand_in)

add_executable(kms-stand-in kmsstandinmain.cpp)
target_link_libraries(kms-stand-in PRIVATE kms_stand_in)

add_library(test_support STATIC
    applyfixture.h
    consulagent.h
    controlplane.cpp controlplane.h
    deskfixture.h
    faultproxy.cpp faultproxy.h
    kmsfixture.h
    meshfixture.h
    mutation.h
    notescontroller.h
    podsconsole.h
    program.h
    pullfixture.h
    releasefixture.h
    scriptedserver.cpp scriptedserver.h
    testclock.h
    testing.cpp testing.h
)
target_link_libraries(test_support PUBLIC flux_stand_in Qt6::Test Qt6::Widgets)
target_compile_definitions(test_support PUBLIC PILOTHOUSE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(test_support PRIVATE ${pilothouse_common_headers} <QProcess> <QTest>)

add_library(flux_repository STATIC charts.cpp charts.h fluxrepository.cpp fluxrepository.h)
target_link_libraries(flux_repository PUBLIC test_support pilothouse_kustomizations)
target_precompile_headers(flux_repository REUSE_FROM test_support)
