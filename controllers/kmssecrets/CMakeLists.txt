pilothouse_library(pilothouse_kmssecrets
    census.cpp census.h
    claims.cpp claims.h
    conditions.cpp conditions.h
    crypto/jwk.cpp crypto/jwk.h
    crypto/mnemonic.cpp crypto/mnemonic.h
    crypto/nodeid.cpp crypto/nodeid.h
    crypto/openssl.h
    crypto/pem.cpp crypto/pem.h
    crypto/pkcs12.cpp crypto/pkcs12.h
    decide.cpp decide.h
    fetcher.cpp fetcher.h
    identity.cpp identity.h
    kmsclient.cpp kmsclient.h
    kmscontroller.cpp kmscontroller.h
    kmssecret.cpp kmssecret.h
    redeploy.cpp redeploy.h
    row.cpp row.h
    settings.cpp settings.h
    stop.cpp stop.h
    takeover.cpp takeover.h
    targets.cpp targets.h
    template/builtins.cpp
    template/certificates.cpp
    template/format.cpp template/format.h
    template/functions.cpp template/functions.h
    template/lexer.cpp template/lexer.h
    template/sprig.cpp
    template/syntax.cpp template/syntax.h
    template/template.cpp template/template.h
    template/value.cpp template/value.h
    values.cpp values.h
    workload.cpp workload.h
)
qt_add_resources(pilothouse_kmssecrets bip39 PREFIX /bip39 BASE ${PROJECT_SOURCE_DIR}/resources/bip39
    FILES ${PROJECT_SOURCE_DIR}/resources/bip39/english.txt)
target_link_libraries(pilothouse_kmssecrets PUBLIC pilothouse_core PRIVATE OpenSSL::Crypto)
target_precompile_headers(pilothouse_kmssecrets REUSE_FROM pilothouse_core)
