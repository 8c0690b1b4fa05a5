#include "controllers/kmssecrets/template/template.h"
#include "tests/support/fluxrepository.h"
#include "tests/support/mutation.h"

namespace {

using Inputs = QMap<QString, QByteArray>;

const Inputs sample{{"USER", "admin"}, {"PASS", "s3 c\"r<é>t\n"}, {"EMPTY", ""}, {"tls.crt", "pem"}};

QByteArray rendered(const QByteArray &text, const Inputs &values = sample)
{
    const Result<QByteArray> result = Kms::Template::render(text, values, "/app");
    return result ? *result : "error: " + result.error().message.toUtf8();
}

/// Go's own answer for each of \a templates; nothing if any fails.
QByteArrayList renderedByHelm(const QByteArrayList &templates)
{
    QJsonObject data;
    for (const auto &[key, value] : sample.asKeyValueRange())
        data[key] = QJsonObject{{"Value", QString(value)}, {"SecretPath", "/app"}};
    const QTemporaryDir chart;
    writeFile(chart.filePath("Chart.yaml"), "{apiVersion: v2, name: oracle, version: 1.0.0}");
    writeFile(chart.filePath("values.yaml"), QJsonDocument(data).toJson());
    QByteArray all = "results:\n";
    for (qsizetype i = 0; i < templates.size(); ++i) {
        const QByteArray name = "case" + QByteArray::number(i);
        writeFile(chart.filePath("templates/_" + name), "{{ define \"" + name + "\" }}" + templates[i] + "{{ end }}");
        all += "- \"{{ include \"" + name + "\" (.Values | toJson | fromJson) | b64enc }}\"\n";
    }
    writeFile(chart.filePath("templates/all.yaml"), all);
    const Finished helm = runToEnd("helm", {"template", chart.path(), "--kubeconfig", "/dev/null"});
    if (helm.status != 0 && templates.size() > 1)
        qWarning() << helm.err;
    QByteArrayList results;
    for (const QJsonValue result : helm.status == 0 ? yaml(helm.out).value("results").toArray() : QJsonArray())
        results.append(QByteArray::fromBase64(result.toString().toLatin1()));
    return results;
}

void compareWithHelm(const QByteArrayList &templates)
{
    const QByteArrayList theirs = renderedByHelm(templates);
    QCOMPARE(theirs.size(), templates.size());
    for (qsizetype i = 0; i < templates.size(); ++i)
        QCOMPARE(QString(templates[i] + " is " + rendered(templates[i]).toPercentEncoding(" \"<>{}[]:,")),
                 QString(templates[i] + " is " + theirs[i].toPercentEncoding(" \"<>{}[]:,")));
}

class Generator
{
public:
    QByteArray block(int depth)
    {
        QByteArray text;
        for (int count = m_random.bounded(1, 4); count > 0; --count) {
            const QByteArray form =
                depth == 0
                    ? oneOf("a; \n;{{ E }};{{- E -}}")
                    : oneOf(" x ;{{ E }};{{ E | F }};{{ if E }}B{{ else if E }}B{{ else }}B{{ end }};{{- with E }}{{ . "
                            "}}{{ end -}};"
                            "{{ range $i, $v := splitList \"a\" E }}{{ $i }}{{ $v }}B{{ end }};{{ $z := E }}{{ $z }}");
            text += filled(form, depth);
        }
        return text;
    }

    QRandomGenerator &random() { return m_random; }

private:
    QByteArray oneOf(const QByteArray &choices)
    {
        const QByteArrayList all = choices.split(';');
        return all.at(m_random.bounded(all.size()));
    }

    QByteArray expression(int depth)
    {
        if (depth <= 0 || m_random.bounded(3) == 0)
            return oneOf("$.USER.Value;$.PASS.Value;$.EMPTY.Value;\"a b\";`\\n`;\"\\t\\u00e9'\";\"\";1;-2;1.5;true");
        return filled(oneOf("(F E);(F E);(print E E);(list E E);(dict E E);(and E E);(or E E);(not E);(eq E E);(lt E "
                            "E);(len E);(default E E);"
                            "(replace E E E);(trimPrefix E E);(contains E E);(join E (list E E));(printf "
                            "\"%v|%5s|%-4q\" E E E);(indent 2 E)"),
                      depth);
    }

    QByteArray filled(const QByteArray &form, int depth)
    {
        QByteArray text;
        for (qsizetype i = 0; i < form.size(); ++i) {
            const bool isAlone = i + 1 == form.size() || !QChar::isLetter(form[i + 1]);
            if (form[i] == 'E' && isAlone)
                text += expression(depth - 1 + m_random.bounded(2));
            else if (form[i] == 'F' && isAlone)
                text +=
                    oneOf("upper;lower;trim;quote;squote;b64enc;toJson;sha256sum;html;js;urlquery;println;toString");
            else
                text += form[i] == 'B' ? block(depth - 1) : QByteArray(1, form[i]);
        }
        return text;
    }

    QRandomGenerator m_random{6};
};

} // namespace

class TestTemplate : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

    QByteArray openssl(const QString &command, const QByteArray &input = {})
    {
        const Finished finished = runToEnd("openssl", command.split(' '), m_folder.path(), input);
        return finished.status == 0 ? finished.out : finished.err.toUtf8();
    }

    QByteArray file(const QString &name) { return contentsOf(m_folder.filePath(name)); }

private slots:
    void initTestCase()
    {
        const QString request =
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout %1.key -out %1.crt -subj /CN=%1";
        openssl(request.arg("root"));
        openssl(request.arg("middle") + " -CA root.crt -CAkey root.key");
        openssl(request.arg("leaf") + " -CA middle.crt -CAkey middle.key");
        openssl(request.arg("other") + " -CA middle.crt -CAkey middle.key");
    }

    void theLanguageAndItsFunctionsAgreeWithHelm()
    {
        compareWithHelm({
            "{{ .USER.Value }}:{{ (index . \"tls.crt\").Value }} {{ (index . \"USER\").Value | len }}",
            "a  {{- \" b \" -}} \n c {{/* x */}} d {{- /* y */ -}} e {{-3}}",
            "{{ range $k, $v := . }}{{ $k }}={{ $v.Value }};{{ end }}",
            "{{ range 5 }}{{ if eq . 1 }}{{ continue }}{{ else if eq . 3 9 }}{{ break }}{{ end }}{{ . }}{{ end }}",
            "{{ range list }}x{{ else }}none{{ end }}",
            "{{ with .EMPTY.Value }}a{{ else with .USER.Value }}{{ . }}{{ end }}",
            "{{ $x := 1 }}{{ if true }}{{ $x = 2 }}{{ $x := 3 }}{{ end }}{{ $x }}",
            "{{ if .NO }}a{{ else }}b{{ end }}{{ .NO | default \"x\" }}{{ default 7 0 }}",
            "{{ and 0 (len 1) }}{{ or \"\" 2 }}",
            "{{ 0x1F }} {{ 0o17 }} {{ 017 }} {{ 0b11 }} {{ 1_000 }}",
            "{{ 1e3 }} {{ 1e21 }} {{ .00001 }} {{ 'a' }} {{ 1.0 }}",
            "{{ \"\\x41\\101\\u00e9\\U0001F600\\a\\xff\" | quote }} {{ `a\\n` }} {{ squote 1 \"a\" }}",
            "{{ printf \"%5d|%-5d|%05d|%+d|%x|%X|%o|%b|%c|%.3d\" 1 2 -3 4 255 255 8 5 233 7 }}",
            "{{ printf \"%.2f|%8.3f|%e|%t|%v\" 1.005 2.5 1234.5 true (list 1 \"a\") }}",
            "{{ printf \"%.2s|%x|%q|%%\" \"héllo\" \"hi\" \"\\n\" }}",
            "{{ print 1 2 \"a\" 3 true }}{{ println 1 \"a\" }}{{ slice (list 1 2 3) 1 }}{{ index \"a\" 0 }}",
            "{{ html .PASS.Value }}{{ js .PASS.Value }}{{ urlquery .PASS.Value \"~*&\" }}",
            "{{ ne 1 2 }}{{ ge \"b\" \"a\" }}{{ le 1.5 1.0 }}",
            "{{ .PASS.Value | b64enc | b64dec | trim | upper }}{{ \"a\\nb\" | nindent 2 }}",
            "{{ trimSuffix \"in\" .USER.Value }}",
            "{{ splitList \"\" \"hé\" }}{{ splitList \",\" \"a,,b\" | join \"-\" }}{{ replace \"\" \"-\" \"ab\" }}",
            "{{ hasPrefix \"a\" \"ab\" }}{{ hasSuffix \"a\" \"ab\" }}",
            "{{ dict \"b\" (list 1 2.5 nil true) \"a\" .PASS.Value \"c\" | toJson }}{{ dict \"k\" 1 \"a\" (dict) }}",
            "{{ $j := fromJson `{\"a\": {\"b\": [1, 1e21, 0.0000001, 12345678]}}` }}{{ $j.a.b }}{{ toJson $j }}",
            "{{ (fromYaml \"a: {b: yes}\").a.b }}\n{{ dict \"a\" (list 1 \"b\") \"c\" (dict \"d\" \"3\") | toYaml }}",
        });
    }

    void generatedTemplatesAgreeWithHelm()
    {
        Generator generator;
        QByteArrayList valid;
        QByteArrayList invalid;
        while (valid.size() < 1500) {
            const QByteArray text = generator.block(2);
            (rendered(text).startsWith("error: ") ? invalid : valid).append(text);
        }
        compareWithHelm(valid);
        // Go prints a complaint for a verb that does not suit, and goes on.
        invalid.removeIf([](const QByteArray &text) { return text.contains("printf"); });
        for (const QByteArray &text : invalid.first(25))
            QVERIFY2(renderedByHelm({text}).isEmpty(), text + rendered(text));
    }

    void damagedTemplatesFailWithAPlaceAndNoValue()
    {
        Generator generator;
        const QRegularExpression form("^error: line \\d+, column \\d+: ");
        for (int i = 0; i < 5000; ++i) {
            const QString result = rendered(mutated(generator.block(2), generator.random()));
            if (result.startsWith("error: "))
                QVERIFY2(result.contains(form) && !result.contains("admin"), qPrintable(result));
        }
    }

    void aFetchedKeyIsARecordAndTemplatesCanCallTemplates()
    {
        QCOMPARE(rendered("{{ .USER }} {{ .USER.SecretPath }} {{ .NO.Value | default \"x\" }} {{ (index . "
                          "\"no\").Value | default 1 }}"),
                 "{admin /app} /app x 1");
        QCOMPARE(
            rendered("{{ define \"t\" }}<{{ $ }}>{{ end }}{{ template \"t\" 1 }}{{ block \"b\" 2 }}{{ . }}{{ end }}"),
            "<1>2");
        QCOMPARE(
            rendered("{{ encodeBase64 \"ab\" | decodeBase64ToBytes }} {{ decodeBase64ToBytes \"YWI=\" | toString }}"),
            "[97 98] ab");
    }

    /// Sprig's own slice, which Helm has, takes only lists.
    void aStringCanBeSliced() { QCOMPARE(rendered("{{ slice .USER.Value 1 3 }}"), "dm"); }

    void anErrorGivesTheLineAndColumn_data()
    {
        QTest::addColumn<QByteArray>("error");
        const QList<std::pair<const char *, QByteArray>> cases{
            {"é\n  {{ .USER.value }}", "line 2, column 6: a struct has no field value"},
            // A fetched key is a struct for the operator, which Go cannot index. Helm's values are maps.
            {"{{ index . \"USER\" \"Value\" }}", "index: it needs a list, and was given a struct"},
            {"{{ .NO.Value }}", "line 1, column 4: there is no key NO"},
            {"{{ (index . .USER.Value).Value }}", "there is no such key"},
            {"{{ .NO.Value | quote }}", "line 1, column 16: quote: there is no key NO"},
            {"{{ print .NO }}", "there is no key NO"},
            {"{{ if false }}{{ expandenv \"a\" }}{{ end }}",
             "line 1, column 18: the function \"expandenv\" is not available"},
            {"{{ .USER.Value | b64dec }}", "b64dec: its argument is not base64"},
            {"{{ upper 1 }}", "upper: it needs a string, and was given an integer"},
            {"{{ printf \"%d\" .USER.Value }}", "%d cannot print a string"},
            {"{{ .tls-key }}", "is written (index"},
            {"{{ if 1 }}", "line 1, column 1: this has no {{end}}"},
            {"{{ $x }}", "the variable $x is not defined"},
            {"{{ define \"t\" }}{{ template \"t\" }}{{ end }}{{ template \"t\" }}", "more than 400 levels deep"},
            {"{{ range 9000000000 }}{{ end }}", "more than 1,000,000 steps"},
            {"{{ range 200000 }}0123456789{{ end }}", "larger than 1 MiB"},
            {"{{ $x := \"a\" }}{{ range 99 }}{{ $x = print $x $x }}{{ end }}", "larger than 4 MiB"},
            {"{{ $x := 1 }}{{ range 99 }}{{ $x = list $x $x }}{{ end }}", "larger than 4 MiB"},
            {"{{ $x := 1 }}{{ range 999 }}{{ $x = list $x }}{{ end }}", "nested more than 100 deep"},
            {"{{ indent 99999999999 \"a\" }}", "larger than 4 MiB"},
        };
        for (const auto &[text, error] : cases)
            QTest::newRow(text) << error;
    }

    void anErrorGivesTheLineAndColumn()
    {
        QFETCH(const QByteArray, error);
        QLocale::setDefault(QLocale::English);
        VERIFY_CONTAINS(rendered(QTest::currentDataTag()), QString(error));
    }

    void noErrorQuotesAValue()
    {
        using namespace Kms::Template;
        const Inputs values{{"text", "marker"},
                            {"json", "{\"kty\": \"marker\", \"marker\": [marker"},
                            {"pem", "-----BEGIN marker-----\nmarker\n"},
                            {"format", "%dmarker%!"}};
        QByteArrayList operands{"1", "(dict .text.Value .text)", "(list .text.Value)", "(index . .text.Value)"};
        for (const QString &key : values.keys())
            operands.append('.' + key.toUtf8() + ".Value");
        QByteArrayList calls = dialect().functions.keys();
        int errors = 0;
        for (int count = 0; count < 2; ++count) {
            for (const QByteArray &call : std::exchange(calls, {})) {
                for (const QByteArray &operand : std::as_const(operands)) {
                    calls.append(call + ' ' + operand);
                    const QString error = errorText(render("{{ (" + calls.last() + ").Field }}", values, "/"));
                    QVERIFY2(!error.contains("marker") && !error.contains("bWFya2Vy"), qPrintable(error));
                    errors += error.isEmpty() ? 0 : 1;
                }
            }
        }
        QCOMPARE_GT(errors, 1000);
    }

    void deepNestingIsRefused()
    {
        VERIFY_CONTAINS(rendered("{{ " + QByteArray(100'000, '(') + " }}"), "nested more than 100 deep");
    }

    void pemIsFilteredByTypeAndByPlaceInTheChain()
    {
        const Inputs values{{"all", "note\n" + file("root.crt") + file("leaf.key")
                                        + file("leaf.crt").replace("\n", "\r\n") + file("middle.crt")},
                            {"two", file("leaf.crt") + file("other.crt")}};
        QCOMPARE(rendered("{{ filterPEM \"private key\" .all.Value }}", values), file("leaf.key"));
        QCOMPARE(rendered("{{ filterPEM \"crl\" .all.Value }}", values), "");
        VERIFY_CONTAINS(rendered("{{ filterPEM \"crl\" \"text\" }}"), "is not PEM");
        for (const auto &[part, name] :
             {std::pair("leaf", "leaf.crt"), {"intermediate", "middle.crt"}, {"root", "root.crt"}})
            QCOMPARE(rendered("{{ filterCertChain \"" + QByteArray(part) + "\" .all.Value }}", values), file(name));
        VERIFY_CONTAINS(rendered("{{ filterCertChain \"leaf\" .two.Value }}", values), "several leaf certificates");
    }

    void pkcs12GoesToAndFromOpensslAndIsTheSameEachTime()
    {
        Inputs values{{"crt", file("leaf.crt") + file("middle.crt")}, {"key", file("leaf.key")}};
        const QByteArray full = "{{ fullPemToPkcs12Pass .crt.Value .key.Value \"pw\" | b64dec }}";
        QCOMPARE(rendered(full, values), rendered(full, values));
        values["opened"] = openssl("pkcs12 -passin pass:pw -nodes", rendered(full, values));
        QCOMPARE(rendered("{{ filterPEM \"certificate\" .opened.Value }}{{ filterPEM \"private key\" .opened.Value }}",
                          values),
                 values["crt"] + values["key"]);
        QCOMPARE(rendered("{{ $p := pemToPkcs12 .crt.Value .key.Value | b64dec }}{{ pkcs12cert $p }}{{ pkcs12key $p }}",
                          values),
                 file("leaf.crt") + values["key"]);

        values["p12"] = openssl("pkcs12 -export -in leaf.crt -inkey leaf.key -certfile middle.crt -passout pass:pw");
        QCOMPARE(rendered("{{ pkcs12certPass \"pw\" .p12.Value }}{{ pkcs12keyPass \"pw\" .p12.Value }}", values),
                 values["crt"] + values["key"]);
        VERIFY_CONTAINS(rendered("{{ pkcs12key .p12.Value }}", values), "the password is wrong");
    }

    void jsonWebKeysBecomeTheKeysThatOpensslMade()
    {
        const QMap<QString, QString> members{
            {"modulus", "n"},    {"privateExponent", "d"}, {"prime1", "p"}, {"prime2", "q"}, {"exponent1", "dp"},
            {"exponent2", "dq"}, {"coefficient", "qi"},    {"priv", "d"},   {"pub", "x"}};
        const QMap<QString, QString> kinds{{"RSA", "{kty: RSA, e: AQAB}"},
                                           {"EC -pkeyopt ec_paramgen_curve:P-384", "{kty: EC, crv: P-384}"},
                                           {"ED25519", "{kty: OKP, crv: Ed25519}"}};
        const auto encoded = [](const QByteArray &bytes) {
            return QString(bytes.toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals));
        };
        for (const auto &[algorithm, head] : kinds.asKeyValueRange()) {
            const QByteArray key = openssl("genpkey -quiet -algorithm " + algorithm);
            QJsonObject jwk = yaml(head);
            for (const auto &match : QRegularExpression("(\\w+):\\n((?: +[0-9a-f:]+\\n)+)")
                                         .globalMatch(openssl("pkey -text -noout", key))) {
                const QByteArray bytes = QByteArray::fromHex(match.captured(2).toLatin1());
                const bool isPoint = jwk["kty"] == "EC" && match.captured(1) == "pub";
                jwk[members.value(match.captured(1))] = encoded(isPoint ? bytes.sliced(1, 48) : bytes);
                if (isPoint)
                    jwk["y"] = encoded(bytes.last(48));
            }
            const Inputs values{{"jwk", QJsonDocument(jwk).toJson()}};
            QCOMPARE(rendered("{{ jwkPrivateKeyPem .jwk.Value }}", values), key);
            QCOMPARE(rendered("{{ jwkPublicKeyPem .jwk.Value }}", values), openssl("pkey -pubout", key));
        }
        VERIFY_CONTAINS(rendered("{{ jwkPublicKeyPem \"{}\" }}"), "is not a whole RSA, EC or Ed25519 JWK");
    }
};

QTEST_GUILESS_MAIN(TestTemplate)
#include "tst_template.moc"
