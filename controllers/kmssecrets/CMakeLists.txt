pilothouse_library(pilothouse_kmssecrets)
qt_add_resources(pilothouse_kmssecrets bip39 PREFIX /bip39 BASE ${PROJECT_SOURCE_DIR}/resources/bip39
    FILES ${PROJECT_SOURCE_DIR}/resources/bip39/english.txt)
target_link_libraries(pilothouse_kmssecrets PUBLIC pilothouse_core PRIVATE OpenSSL::Crypto)
target_precompile_headers(pilothouse_kmssecrets REUSE_FROM pilothouse_core)
