// Usage: kms-stand-in IDENTITY. Serves the sandbox's KMS over HTTP and, with the key and certificate in the file
// IDENTITY, over TLS, and prints both addresses.

#include "core/base/files.h"
#include "tests/support/kmsstandin.h"

#include <QCoreApplication>

#include <iostream>

using namespace Pilothouse;

int main(int argc, char **argv)
{
    const QCoreApplication application(argc, argv);
    const Result<QByteArray> identity = readFile(QCoreApplication::arguments().value(1));
    if (!identity) {
        std::cerr << identity.error().message.toStdString() << '\n';
        return 2;
    }

    KmsStandIn plain;
    KmsStandIn secure(*identity);
    for (KmsStandIn *kms : {&plain, &secure})
        kms->addClient("shop", "sample-client-secret", "shop");
    std::cout << plain.url().toStdString() << ' ' << secure.url().toStdString() << '\n' << std::flush;
    return QCoreApplication::exec();
}
