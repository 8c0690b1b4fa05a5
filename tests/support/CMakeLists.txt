add_library(flux_stand_in STATIC fluxstandin.cpp fluxstandin.h)
target_include_directories(flux_stand_in PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(flux_stand_in PUBLIC pilothouse_core)

add_executable(flux-stand-in fluxstandinmain.cpp)
target_link_libraries(flux-stand-in PRIVATE flux_stand_in)

add_library(kms_stand_in STATIC kmsstandin.cpp kmsstandin.h)
target_include_directories(kms_stand_in PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(kms_stand_in PUBLIC pilothouse_core)

add_executable(kms-stand-in kmsstandinmain.cpp)
target_link_libraries(kms-stand-in PRIVATE kms_stand_in)

add_library(test_support STATIC
    controlplane.cpp controlplane.h
    faultproxy.cpp faultproxy.h
    kmsfixture.h
    mutation.h
    notescontroller.h
    scriptedserver.cpp scriptedserver.h
    testclock.h
    testing.cpp testing.h
)
target_link_libraries(test_support PUBLIC flux_stand_in Qt6::Test)
target_compile_definitions(test_support PUBLIC PILOTHOUSE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(test_support PRIVATE <QCoroTask> <QFutureWatcher> <QJsonObject> <QNetworkReply> <QTest>)

add_library(flux_repository STATIC fluxrepository.cpp fluxrepository.h)
target_link_libraries(flux_repository PUBLIC test_support pilothouse_kustomizations)
