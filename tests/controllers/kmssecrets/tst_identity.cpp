#include "controllers/kmssecrets/crypto/mnemonic.h"
#include "controllers/kmssecrets/crypto/nodeid.h"
#include "controllers/kmssecrets/objects/values.h"
#include "tests/support/testing.h"

#include <QCryptographicHash>
#include <QRandomGenerator>

using namespace Kms;

/// What must come out exactly as the operator's does.
class TestIdentity : public QObject
{
    Q_OBJECT

private slots:
    void nodeIdsMatchTheKnownVectors()
    {
        const QByteArray phrase = QByteArray("abandon ").repeated(11) + "about";
        const QMap<QString, QString> vectors{{"hanzo/kms-operator", "6MHbbHVyQULbQiY45LKq4FSe4eDAJXYFt"},
                                             {"hanzo/commerce", "JKgePFRhXAu5jcBuUpWZboahUqdgMD35V"},
                                             {"hanzo/paas", "FwEcuXgS5fS1VTdSGaAmE9i8kM7UUL7oT"},
                                             {"lux/kms-operator", "6HnEhTtDAah1D8Vx7yF5wobCRVEg7junj"},
                                             {"hanzo/hanzo-base", "GpEAPpXCkDkJTuZSrTyVm9mjcRV9JAgcx"},
                                             {"hanzo/svc-831", "K8TcXZxuVkUcAfAq1giHiMdkEfJTU1H2v"},
                                             {" /hanzo/ paas//\n", "FwEcuXgS5fS1VTdSGaAmE9i8kM7UUL7oT"}};
        for (const auto &[path, id] : vectors.asKeyValueRange())
            QCOMPARE(deriveNodeId(phrase, path).value_or(""), "NodeID-" + id);
        QCOMPARE(deriveNodeId(QByteArray("abandon ").repeated(23) + "art", "hanzo/app").value_or(""),
                 "NodeID-86FB8WsjR5Gxrb9MJKXcSxyuC99RpvavG");
        QVERIFY(!deriveNodeId(phrase, " / "));
    }

    void theWordListIsTheStandardOne()
    {
        QCOMPARE(QCryptographicHash::hash(contentsOf(":/bip39/english.txt"), QCryptographicHash::Sha256).toHex(),
                 "2f5eed53a4727b4bf8880d8f3f199efc90e58503646d9ff8eff3a2ed3b24dbda");
        QCOMPARE(mnemonicOf(QByteArray(16, '\x7f')),
                 "legal winner thank year wave sausage worth useful legal winner thank yellow");
    }

    void generatedPhrasesAreValidAndSwappedWordsMostlyAreNot()
    {
        QRandomGenerator random(1);
        int caught = 0;
        for (int i = 0; i < 500; ++i) {
            QByteArray entropy;
            for (int length = 16 + (4 * random.bounded(5)); length > 0; --length)
                entropy += char(random.bounded(256));
            QByteArrayList words = mnemonicOf(entropy).split(' ');
            VERIFY_OK(checkMnemonic(words.join("\n ")));
            words.swapItemsAt(0, 5);
            caught += checkMnemonic(words.join(' ')) ? 0 : 1;
        }
        QCOMPARE_GT(caught, 470);
        QCOMPARE_NE(newMnemonic(), newMnemonic());
        QCOMPARE(errorText(checkMnemonic(QByteArray("abandon ").repeated(11) + "hunter2")),
                 "word 12 is not in the BIP-39 list");
    }

    void versionsMatchTheKnownVectors()
    {
        QCOMPARE(versionOf({{"USER", "admin"}}, "/app"), "W/\"secrets-27-5870F1FC\"");
        QCOMPARE(versionOf({{"USER", "admin"}, {"PASS", "s3cret"}}, "/app"), "W/\"secrets-54-336185A4\"");
        QCOMPARE(versionOf({{"PASS", "s3cret"}, {"USER", "admin"}}, "/app"), "W/\"secrets-54-65614F76\"");
        QCOMPARE(versionOf({{"USER", "admin"}, {"PASS", "rotated"}}, "/app"), "W/\"secrets-55-AFC6B2BF\"");
    }
};

QTEST_GUILESS_MAIN(TestIdentity)
#include "tst_identity.moc"
