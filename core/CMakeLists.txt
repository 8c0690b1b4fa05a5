pilothouse_library(pilothouse_core)
# simdjson and each of Qt's modules define a macro, which all who share the precompiled header must have.
target_link_libraries(pilothouse_core
    PUBLIC Qt6::Core Qt6::Network Qt6::Sql Qt6::WebSockets QCoro6::Coro simdjson::simdjson
    PRIVATE OpenSSL::Crypto yaml-cpp::yaml-cpp
)
target_include_directories(pilothouse_core SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_precompile_headers(pilothouse_core PRIVATE ${pilothouse_common_headers})
