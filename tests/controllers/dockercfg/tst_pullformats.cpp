#include "controllers/dockercfg/objects/image.h"
#include "controllers/dockercfg/objects/names.h"
#include "controllers/dockercfg/objects/objects.h"
#include "controllers/dockercfg/planning/registry.h"
#include "core/kube/watch/objectcache.h"
#include "core/objects/kinds.h"
#include "tests/support/mutation.h"
#include "tests/support/testing.h"

#include <QRandomGenerator>
#include <QRegularExpression>

using namespace Pilothouse::Dockercfg;

namespace {

QString urlsOf(const QString &address, int port, const QString &domain)
{
    const QString text = "{metadata: {name: docker-registry, namespace: default}, spec: {clusterIP: '%1', ports: "
                         "[{port: %2}, {port: 9}]}}";
    return RegistryService({}, yaml(text.arg(address).arg(port)))
        .urls(domain)
        .join(' ')
        .replace("docker-registry.default", "R");
}

} // namespace

class TestPullFormats : public QObject
{
    Q_OBJECT

private slots:
    void aLongNameIsCutAndHashedAsOpenShiftDoes()
    {
        QCOMPARE(pullPrefix(QString(47, 'a')), QString(47, 'a') + "-dockercfg-");
        QCOMPARE(pullPrefix(QString(48, 'a')), QString(38, 'a') + "-9e51a975-dockercfg-");
        QCOMPARE(tokenPrefix(QString(51, 'a')), QString(51, 'a') + "-token-");
        QCOMPARE(tokenPrefix(QString(52, 'a')), QString(42, 'a') + "-4f28a429-token-");
    }

    void aSuffixHasFiveCharactersAndNoVowel()
    {
        const QRegularExpression form("\\Aa-(token|dockercfg)-[bcdfghjklmnpqrstvwxz2456789]{5}\\z");
        QSet<QString> names;
        for (int i = 0; i < 50; ++i)
            names << randomTokenName("a") << pullNameFor("a", QString::number(i));
        QVERIFY(names.size() > 95);
        QCOMPARE(QStringList(names.values()).filter(form).size(), names.size());
    }

    void thePayloadIsOpenShiftsToTheByte()
    {
        QCOMPARE(payloadFor({"reg:5000"}, "ABC"),
                 R"({"reg:5000":{"username":"serviceaccount","password":"ABC","email":"serviceaccount@example.org",)"
                 R"("auth":"c2VydmljZWFjY291bnQ6QUJD"}})");
        QCOMPARE(payloadFor({}, "ABC"), "{}");
        QVERIFY(payloadFor({"b", "a"}, "ABC").startsWith(R"({"a":)"));
    }

    void authOverridesTheOtherMembersInAnyCaseAndPadding()
    {
        const Logins expected{{"a", {"u", "p:q"}}, {"b", {"u", "p:q"}}, {"c", {"x", "y"}}};
        QVERIFY(parsePayload(R"({"a": {"AUTH": "dTpwOnE=", "password": "no"}, "b": {"auth": "dTpwOnE"},
                                 "c": {"UserName": "x", "Password": "y", "auth": ""}})")
                == expected);
        for (const QByteArray bad : {"", "[]", R"({"a": 1})", R"({"a": {"auth": "!"}})", R"({"a": {"auth": "dQ=="}})",
                                     R"({"a": {"password": 1}})"})
            QVERIFY2(!parsePayload(bad), bad);
    }

    void whatIsWrittenIsReadBackAndDamageNeverCrashes()
    {
        QRandomGenerator random(5);
        const QString alphabet = "ab:\"\\{},\n é/";
        const auto text = [&] {
            QString made;
            for (int left = random.bounded(12); left > 0; --left)
                made += alphabet[random.bounded(alphabet.size())];
            return made;
        };
        int refused = 0;
        for (int round = 0; round < 2000; ++round) {
            const QString token = text();
            const Logins logins{{text(), loginWith(token)}, {text(), loginWith(token)}};
            const QByteArray payload = payloadFor(logins.keys(), token);
            QVERIFY2(parsePayload(payload) == logins, payload);
            refused += parsePayload(mutated(payload, random)) ? 0 : 1;
            QVERIFY(!Lifetime::of(mutated(payload, random)));
        }
        QVERIFY(refused > 500);
    }

    void aBoundTokenIsRenewedWithTwoFifthsOfItsLifeLeft()
    {
        const QByteArray claims = R"({"nbf": 1000000, "exp": 1002100})";
        const Lifetime lifetime =
            Lifetime::of("h." + claims.toBase64(QByteArray::Base64UrlEncoding) + ".s").value_or(Lifetime());
        QCOMPARE(lifetime.renewal().toSecsSinceEpoch(), 1000000 + ((5 + 16) * 60));
    }

    void aServiceIsKnownByEachOfItsNames()
    {
        const QString mapped = "::FFFF:172.16.123.123";
        QCOMPARE(urlsOf(mapped, 443, {}), "172.16.123.123 172.16.123.123:443 R.svc R.svc:443");
        QCOMPARE(urlsOf(mapped, 5000, "cluster.local"), "172.16.123.123:5000 R.svc.cluster.local:5000 R.svc:5000");
        QCOMPARE(urlsOf("fd12:3456:789a:1::1", 443, "something.else"),
                 "R.svc R.svc.something.else R.svc.something.else:443 R.svc:443");
        QCOMPARE(urlsOf("None", 443, {}), "");
        QCOMPARE(urlsOf(mapped, 0, {}), "");
    }

    void aLoginCoversAnImageAsItDoesForKubelet()
    {
        const QList<std::tuple<QString, QString, bool>> cases{{"reg.example:5000/a/b:1", "reg.example:5000", true},
                                                              {"reg.example:5000/a/b", "reg.example", false},
                                                              {"reg.example/a/b", "https://reg.example/v2/", true},
                                                              {"reg.example/a/b", "reg.example/c", false},
                                                              {"reg.example/a/b", "*.example/a", true},
                                                              {"eu.reg.example/a", "*.example", false},
                                                              {"nginx:1", "https://index.docker.io/v1/", true},
                                                              {"team/app", "team", false},
                                                              {"localhost/app", "localhost", true},
                                                              {"regxexample:1/a", "reg.example:1", false}};
        for (const auto &[image, url, isCovered] : cases)
            QVERIFY2(ImageName(image).isCoveredBy(url) == isCovered, qPrintable(image + " by " + url));
    }

    void theReplyToAWriteStandsInUntilTheWatchCatchesUp()
    {
        const auto version = [](int number, const QString &from) {
            const QString text = "{metadata: {name: a, uid: u, resourceVersion: '%1'}, secrets: [{name: %2}]}";
            return std::make_shared<const Account>(serviceAccountKind, yaml(text.arg(number).arg(from)));
        };
        const ObjectId id{serviceAccountKind, {}, "a"};
        ObjectCache cache;
        const auto source = [&] {
            const auto account = std::static_pointer_cast<const Account>(cache.objects().value(id));
            return account ? account->secrets.first() : "missing";
        };
        cache.apply({{version(8, "watch")}});
        cache.beginWrite(id);
        cache.endWrite(id, {version(10, "reply")});
        cache.apply({{version(9, "watch")}});
        QCOMPARE(source(), "reply");
        cache.apply({{version(10, "watch")}});
        QCOMPARE(source(), "watch");
        cache.apply({{version(11, "watch"), true}});
        QCOMPARE(source(), "missing");
    }
};

QTEST_GUILESS_MAIN(TestPullFormats)
#include "tst_pullformats.moc"
