#include "controllers/kustomizations/fetch/address.h"
#include "controllers/kustomizations/remote/helmrepository.h"
#include "controllers/kustomizations/remote/remotebase.h"
#include "controllers/kustomizations/remote/semver.h"
#include "tests/support/charts.h"
#include "tests/support/mutation.h"

using namespace Flux;

/// Sources that are not the checkout: a real registry, Helm repositories and Git, all on this machine.
class TestFetching : public QObject
{
    Q_OBJECT

    OciRegistry m_registry;
    std::unique_ptr<FluxRepository> m_repository;
    QTemporaryDir m_home;

    QString chart(const QString &name, const QString &version)
    {
        writeChart(m_repository->outside(name), version);
        return m_repository->outside(name);
    }

    /// The version is on line 10 of app/release.yaml, and the address on line 6 of app/source.yaml.
    Row fromRepository(const QString &url, const QString &name, const QString &version)
    {
        m_repository->write("app/source.yaml", fluxSource("HelmRepository", "s", "url: " + url));
        const QString spec =
            "chart:\n  spec:\n    chart: %1\n    version: '%2'\n    sourceRef: {kind: HelmRepository, name: s}";
        m_repository->write("app/release.yaml", helmRelease("web", spec.arg(name, version)));
        return m_repository->renderedMaker();
    }

    Row fromImage(const QString &name, const QString &more)
    {
        m_repository->write("app/source.yaml",
                            fluxSource("OCIRepository", "s", "url: " + m_registry.url("charts/" + name) + '\n' + more));
        m_repository->write("app/release.yaml", helmRelease("web", "chartRef: {kind: OCIRepository, name: s}"));
        return m_repository->renderedMaker();
    }

    Row kustomizationFrom(const QString &kind, const QString &spec, const QString &path = "./")
    {
        m_repository->write("app/source.yaml", fluxSource(kind, "s", spec));
        m_repository->write("cluster/far.yaml",
                            kustomization("far", path, "sourceRef: {kind: " + kind + ", name: s, namespace: apps}"));
        return m_repository->rendered("far");
    }

    /// It stands for https://git.example.com/team/NAME.
    void mirrorGit(const FluxRepository &remote, const QString &name = "far")
    {
        m_repository->options.fetching.mirrors.insert(
            parseMirrors({"https://git.example.com/team/" + name + '=' + remote.path()}).value());
    }

    static QString commitIn(const FluxRepository &remote, const QString &name)
    {
        remote.write("a.yaml", configMap(name));
        remote.commit();
        return mustRun("git", {"rev-parse", "HEAD"}, remote.path()).trimmed();
    }

private slots:
    void init()
    {
        qputenv("HOME", m_home.path().toUtf8());
        for (const char *name : {"XDG_CONFIG_HOME", "DOCKER_CONFIG", "HELM_REGISTRY_CONFIG", "HELM_REPOSITORY_CONFIG"})
            qunsetenv(name);
        m_repository = std::make_unique<FluxRepository>();
        m_repository->options.fetching = {.cacheFolder = m_repository->outside("sources")};
        m_repository->write("cluster/app.yaml", kustomization("app", "./app"));
    }

    void aRangeChoosesTheHighestRelease()
    {
        const FileServer server;
        for (const char *version : {"1.9.0", "1.10.0", "1.11.0-rc.1", "2.0.0"}) {
            server.addChart(chart("ranged", version));
            m_registry.pushChart(m_repository->outside("ranged"));
        }
        for (const QString &url : {server.url(), m_registry.url("charts")}) {
            QCOMPARE(toldBy(fromRepository(url, "ranged", "1.x"), "version"), "1.10.0");
            QCOMPARE(toldBy(fromRepository(url, "ranged", ""), "version"), "2.0.0");
            QCOMPARE(toldBy(fromRepository(url, "ranged", "1.11.0-rc.1"), "version"), "1.11.0-rc.1");
            QCOMPARE(fromRepository(url, "ranged", "3.0.0").location.text(), "app/release.yaml:10");
            VERIFY_CONTAINS(fromRepository(url, "ranged", "3.x").message,
                            "has no version that matches 3.x. The newest is 2.0.0.");
        }
        QCOMPARE(fromRepository(server.url(), "other", "1.x").location.text(), "app/release.yaml:9");
    }

    void rangesAgreeWithHelms()
    {
        const QStringList operators{"", "=", "!=", ">", ">=", "<", "<=", "~", "^"};
        const QStringList bounds{"0",     "1",     "0.0",   "0.1",    "1.x",        "1.2", "1.2.x",
                                 "0.0.1", "0.1.2", "1.2.3", "v1.2.3", "1.2.3-rc.1", "*"};
        const QStringList versions{"0.0.0",      "0.0.1",       "0.0.2", "0.1.2",   "0.2.0", "1.0.0", "1.2.0",
                                   "1.2.3-rc.1", "1.2.3-rc.10", "1.2.3", "1.2.4+a", "1.3.0", "2.0.0"};
        QRandomGenerator random(14);
        const auto anyOf = [&random](const QStringList &choices) { return choices.at(random.bounded(choices.size())); };
        QJsonArray cases;
        for (int i = 0; i < 3000; ++i) {
            QString range = anyOf(operators) + anyOf(bounds.first(bounds.size() - 1));
            if (random.bounded(3) == 0)
                range += anyOf({" ", ", ", " || "}) + anyOf(operators) + anyOf(bounds.first(bounds.size() - 1));
            cases.append(QJsonArray{i == 0 ? bounds.last() : range, anyOf(versions)});
        }
        const QString folder = chart("judge", "1.0.0");
        writeFile(folder + "/values.yaml", compactJson({{"cases", cases}}));
        writeFile(folder + "/templates/told.yaml",
                  "verdicts: [{{ range .Values.cases }}{{ semverCompare (first .) (last .) }},{{ end }}]");
        const QJsonArray verdicts = yaml(mustRun("helm", {"template", folder}))["verdicts"].toArray();
        QCOMPARE(verdicts.size(), cases.size());
        QStringList disagreements;
        for (qsizetype i = 0; const QJsonValue pair : std::as_const(cases)) {
            if (VersionRange::parse(pair[0].toString())->contains(valueOf(Version::parse(pair[1].toString())))
                != verdicts[i++].toBool())
                disagreements.append(pair[1].toString() + " in " + pair[0].toString());
        }
        QCOMPARE(disagreements.join('\n'), "");
    }

    void anIndexIsReadTheSameInPartAsWhole()
    {
        const FileServer server;
        for (const char *name : {"a", "ab", "b"})
            server.addChart(chart(name, "1.0.0"));
        const QByteArray index = contentsOf(server.path("index.yaml"));
        const QByteArray asJson = compactJson(yaml(index));
        for (const char *name : {"a", "ab", "b"}) {
            for (const QByteArray &form : {index, asJson, QByteArray(index).replace("\n", "\r\n")})
                QCOMPARE(entriesInIndex(form, name)->value(0).url, name + "-1.0.0.tgz"_L1);
        }
        QRandomGenerator random(14);
        for (int i = 0; i < 2000; ++i)
            QVERIFY(entriesInIndex(mutated(index, random), "ab").value_or(QList<IndexEntry>()).size() <= 4);
    }

    void aPlusInAVersionIsAnUnderscoreInItsTag()
    {
        m_registry.pushChart(chart("plus", "1.0.0+a"));
        QCOMPARE(toldBy(fromRepository(m_registry.url("charts"), "plus", "1.0.0+a"), "version"), "1.0.0+a");
        QCOMPARE(toldBy(fromRepository(m_registry.url("charts"), "plus", "1.x"), "version"), "1.0.0+a");
    }

    void theVersionOfAnOciRepositorysChartCarriesTheDigest()
    {
        const QString digest = m_registry.pushChart(chart("tracked", "1.2.3"));
        QCOMPARE(toldBy(fromImage("tracked", "ref: {tag: 1.2.3}"), "version"), "1.2.3+" + digest.sliced(7, 12));
    }

    void aTagThatHoldsAnotherVersionFails()
    {
        m_registry.pushChart(chart("retagged", "1.0.0"));
        m_registry.addTag("charts/retagged:1.0.0", "1.0.1");
        VERIFY_CONTAINS(fromImage("retagged", "ref: {tag: 1.0.1}").message,
                        "The tag 1.0.1 holds version 1.0.0 of the chart");
    }

    void aDigestBeatsARangeWhichBeatsATagAndALayerMustMatch()
    {
        QStringList digests;
        for (const char *version : {"1.0.0", "2.0.0", "3.0.0"})
            digests << m_registry.pushChart(chart("chosen", version));
        const auto chosenBy = [this](const QString &ref) {
            return toldBy(fromImage("chosen", ref), "version").section('+', 0, 0);
        };
        QCOMPARE(chosenBy("ref: {tag: 1.0.0, semver: 2.x, digest: '" + digests.last() + "'}"), "3.0.0");
        QCOMPARE(chosenBy("ref: {tag: 1.0.0, semver: 2.x}"), "2.0.0");
        QCOMPARE(chosenBy("ref: {semver: '*', semverFilter: '^[12]'}"), "2.0.0");
        VERIFY_CONTAINS(chosenBy("ref: {tag: 1.0.0}\nlayerSelector: {mediaType: text/plain}"),
                        "It has no layer of the type text/plain.");
        VERIFY_CONTAINS(chosenBy("ref:\n  tag: 4.0.0"), "app/source.yaml:8: Cannot fetch");
    }

    void aKustomizationIsRenderedFromAnOciArtifact()
    {
        writeFile(m_repository->outside("artifact/a.yaml"), configMap("pushed").toUtf8());
        m_registry.pushArtifact(m_repository->outside("artifact"), "manifests:latest");
        QCOMPARE(namesIn(kustomizationFrom("OCIRepository", "url: " + m_registry.url("manifests"))), {"pushed"});
    }

    void aCommitBeatsABranchAndAnIncludeLandsUnderItsName()
    {
        const FluxRepository far;
        const FluxRepository shared;
        mirrorGit(far);
        mirrorGit(shared, "shared");
        const QString first = commitIn(far, "first");
        commitIn(far, "tagged");
        far.git("tag --annotate --message Release v1.2.0");
        commitIn(far, "latest");
        commitIn(shared, "included");
        const QString url = "url: https://git.example.com/team/far\n";
        QCOMPARE(namesIn(kustomizationFrom("GitRepository", url + "ref: {branch: main}")), {"latest"});
        QCOMPARE(namesIn(kustomizationFrom("GitRepository", url + "ref: {branch: main, commit: '" + first + "'}")),
                 {"first"});
        QCOMPARE(namesIn(kustomizationFrom("GitRepository", url + "ref: {semver: 1.x}")), {"tagged"});
        VERIFY_CONTAINS(kustomizationFrom("GitRepository", url).message, "has no refs/heads/master");

        m_repository->write(
            "app/shared.yaml",
            fluxSource("GitRepository", "shared", "{url: 'https://git.example.com/team/shared', ref: {branch: main}}"));
        const QString including = url + "ref: {branch: main}\ninclude: [{repository: {name: shared}}]";
        QCOMPARE(namesIn(kustomizationFrom("GitRepository", including, "./shared")), {"included"});
    }

    void aSourceIsFetchedAsItsKustomizationMakesIt()
    {
        FileServer server;
        server.addChart(chart("web", "1.0.0"));
        m_repository->write("cluster/app.yaml",
                            kustomization("app", "./app", "postBuild: {substitute: {PART: charts/..}}"));
        m_repository->replace("cluster/app.yaml", "charts/..", "'" + QString::number(server.port()) + "'");
        QCOMPARE(toldBy(fromRepository("http://127.0.0.1:${PART}", "web", "*"), "version"), "1.0.0");
        QCOMPARE(server.takeRequests(), QStringList({"GET /index.yaml", "GET /web-1.0.0.tgz"}));
    }

    void aChartInGitGetsItsDependenciesAtTheLockedVersion()
    {
        const FileServer server;
        server.addChart(chart("part", "1.0.0"));
        server.addChart(chart("part", "1.1.0"));
        writeChart(m_repository->path("charts/web"));
        const QString dependency =
            "dependencies: [{name: part, version: %2, repository: '%1'}]"_L1.arg(server.url(), "%1");
        m_repository->replace("charts/web/Chart.yaml", "name: web", "name: web\n" + dependency.arg("1.x"));
        m_repository->write("app/release.yaml", helmRelease("web", chartInCheckout()));
        QCOMPARE(fieldOf(m_repository->renderedMaker(), "data.version"), "1.1.0");
        m_repository->write("charts/web/Chart.lock", dependency.arg("1.0.0"));
        QCOMPARE(fieldOf(m_repository->renderedMaker(), "data.version"), "1.0.0");
    }

    void aSchemasRemoteReferencesAreFetchedByUsOrLeaveTheValuesUnchecked()
    {
        const FileServer server;
        m_repository->options.fetching.mirrors = {{"https://schemas.example.com", server.url()}};
        writeFile(server.path("v1/values.json"), compactJson(yaml("properties: {a: {$ref: 'parts.json#/whole'}}")));
        writeFile(server.path("v1/parts.json"), compactJson(yaml("whole: {type: integer}")));
        writeChart(m_repository->path("charts/web"));
        m_repository->write("charts/web/values.schema.json",
                            compactJson({{"$ref", "https://schemas.example.com/v1/values.json"}}));
        m_repository->write("app/release.yaml", helmRelease("web", chartInCheckout() + "values: {a: text}"));
        VERIFY_CONTAINS(m_repository->renderedMaker().message,
                        "app/release.yaml:8: The chart's schema refuses the value a");

        QFile::remove(server.path("v1/parts.json"));
        const Row unchecked = m_repository->renderedMaker();
        QCOMPARE(unchecked.state, State::Ready);
        QVERIFY(unchecked.output->hasUncheckedValues);
        VERIFY_CONTAINS(warningsOf(unchecked), "https://schemas.example.com/v1/parts.json");
    }

    void remoteBasesAreFetchedByUsEvenFromEachOther()
    {
        const FluxRepository far;
        const FileServer server;
        mirrorGit(far);
        writeFile(server.path("plain.yaml"), configMap("plain").toUtf8());
        far.write("base/a.yaml", configMap("based"));
        far.write("base/kustomization.yaml", "resources: [a.yaml, '" + server.url() + "/plain.yaml']");
        far.commit();
        far.git("tag v1");
        m_repository->write("app/kustomization.yaml",
                            "namePrefix: p-\nresources:\n- https://git.example.com/team/far//base?ref=v1");
        QCOMPARE(namesIn(m_repository->rendered()), QStringList({"p-based", "p-plain"}));
        m_repository->replace("app/kustomization.yaml", "v1", "v2");
        VERIFY_CONTAINS(m_repository->rendered().message,
                        "app/kustomization.yaml:3: https://git.example.com/team/far has no branch or tag v2.");
    }

    void theAddressOfARemoteBaseIsReadAsKustomizeReadsIt_data()
    {
        QTest::addColumn<QString>("parts");
        QTest::newRow("github.com/a/b/c/d?ref=v1") << "https://github.com/a/b v1 c/d";
        QTest::newRow("https://git.example.com/x/a/b.git/c?version=v1") << "https://git.example.com/x/a/b.git v1 c";
        QTest::newRow("git@git.example.com:a/b//c") << "ssh://git@git.example.com/a/b  c";
        QTest::newRow("https://git.example.com/a/b//../../c") << "https://git.example.com/a/b  c";
    }

    void theAddressOfARemoteBaseIsReadAsKustomizeReadsIt()
    {
        const RemoteBase base = RemoteBase::parse(QTest::currentDataTag(), {});
        QTEST(QStringList({base.url, base.ref, base.path}).join(' '), "parts");
    }

    void aSourceThatCannotBeFetchedHoldsUpOnlyWhatNeedsItsContent()
    {
        const FileServer empty;
        m_repository->write("cluster/after.yaml", kustomization("after", "./after", "dependsOn: [{name: far}]"));
        m_repository->write("after/a.yaml", configMap("a"));
        const Row far = kustomizationFrom("OCIRepository", "url: " + m_registry.url("none"));
        QCOMPARE(m_repository->states(), "after=ready app=ready far=blocked");
        const Row source = m_repository->report.rows.value({ociRepositoryKind, "apps", "s"});
        QCOMPARE(source.state, State::Failed);
        VERIFY_CONTAINS(far.message,
                        "app/source.yaml:6: Cannot fetch " + m_registry.url("none:latest. It does not exist."));

        const Row web = fromRepository(empty.url(), "web", "*");
        QCOMPARE(web.state, State::Blocked);
        QCOMPARE(m_repository->report.graph().causesOf(web.id).first().last().text(), "HelmRepository/apps/s");
    }

    void offlineUsesOnlyTheCacheAndAChartIsDownloadedOnce()
    {
        FileServer server;
        server.addChart(chart("web", "1.0.0"));
        m_repository->options.fetching.isOffline = true;
        VERIFY_CONTAINS(fromRepository(server.url(), "web", "1.x").message,
                        "It is not in the cache, and --offline is given.");
        QCOMPARE(server.takeRequests(), QStringList());
        m_repository->options.fetching.isOffline = false;
        m_repository->render();
        m_repository->render();
        QCOMPARE(server.takeRequests(), QStringList({"GET /index.yaml", "GET /web-1.0.0.tgz", "GET /index.yaml"}));
        m_repository->options.fetching.isOffline = true;
        QCOMPARE(m_repository->renderedMaker().state, State::Ready);
        QCOMPARE(server.takeRequests(), QStringList());
    }

    void aDownloadThatIsTooLargeOrNotItsDigestIsRefused()
    {
        const FileServer server;
        server.addChart(chart("web", "1.0.0"));
        writeFile(server.path("web-1.0.0.tgz"), QByteArray(2 << 20, 'a'));
        VERIFY_CONTAINS(fromRepository(server.url(), "web", "*").message, "does not match its digest");
        m_repository->options.fetching.maxMebibytes = 1;
        VERIFY_CONTAINS(m_repository->renderedMaker().message, "It is larger than 1 MiB");
    }

    void aRegistryGetsTheUsersDockerLogin()
    {
        const OciRegistry guarded("open-sesame");
        guarded.pushChart(chart("private", "1.0.0"));
        VERIFY_CONTAINS(fromRepository(guarded.url("charts"), "private", "1.0.0").message, "denies access (HTTP 401)");
        const QJsonObject login{{"auth", QString(QByteArray("reader:open-sesame").toBase64())}};
        writeFile(m_home.filePath(".docker/config.json"),
                  compactJson({{"auths", QJsonObject{{guarded.address, login}}}}));
        QCOMPARE(m_repository->renderedMaker().state, State::Ready);
    }

    void aLoginGoesOnlyToItsOwnHostAcrossRedirects()
    {
        FileServer own;
        FileServer other;
        other.addChart(chart("web", "1.0.0"));
        own.fault = [&other](const HttpStandIn::Request &request) {
            return HttpStandIn::answer(302, {}, "Location: " + other.url().toUtf8() + request.target + "\r\n");
        };
        writeFile(m_home.filePath(".config/helm/repositories.yaml"),
                  u"repositories: [{name: a, url: '%1', username: u, password: p}]"_s.arg(own.url()).toUtf8());
        QCOMPARE(fromRepository(own.url(), "web", "*").state, State::Ready);
        QCOMPARE(own.received.first().headers.value("authorization"), "Basic dTpw");
        QCOMPARE(other.received.size(), 2);
        for (const HttpStandIn::Request &request : std::as_const(other.received))
            QVERIFY(!request.headers.contains("authorization"));
    }

    void aTokenServiceOnAnotherHostGetsNoLogin()
    {
        FileServer registry;
        FileServer tokens;
        writeFile(tokens.path("token"), R"({"token": "granted"})");
        const QByteArray realm = tokens.url().replace("127.0.0.1", "localhost").toUtf8() + "/token";
        registry.fault = [&realm](const HttpStandIn::Request &) {
            return HttpStandIn::answer(401, {}, "WWW-Authenticate: Bearer realm=\"" + realm + "\",service=\"s\"\r\n");
        };
        const QString address = "127.0.0.1:" + QString::number(registry.port());
        writeFile(m_home.filePath(".docker/config.json"),
                  u"{\"auths\": {\"%1\": {\"auth\": \"dTpw\"}}}"_s.arg(address).toUtf8());
        fromRepository("oci://" + address, "web", "1.0.0");
        QCOMPARE(registry.received.last().headers.value("authorization"), "Bearer granted");
        QVERIFY(!tokens.received.first().headers.contains("authorization"));
    }

    void aLocalFileIsRefusedAlsoBehindARedirect()
    {
        FileServer server;
        server.addChart(chart("web", "1.0.0"));
        VERIFY_CONTAINS(fromRepository("file://" + server.path(), "web", "*").message, "it is a local file");
        server.fault = [&server](const HttpStandIn::Request &) {
            return HttpStandIn::answer(302, {}, "Location: file://" + server.path("index.yaml").toUtf8() + "\r\n");
        };
        VERIFY_CONTAINS(fromRepository(server.url(), "web", "*").message, "it is a local file");
    }

    /// Only the judgement is asked for. Nothing here connects.
    void aLinkLocalAddressIsRefusedHoweverItIsWritten()
    {
        for (const char *url : {"http://169.254.1.1/", "oci://169.254.1.1:5000/a", "https://[fe80::1]/",
                                "http://[::ffff:169.254.1.1]/", "http://2851995905/"})
            VERIFY_CONTAINS(valueOf(refusalOf(QUrl(url))).message, "link-local");
        QVERIFY(!refusalOf(QUrl("https://charts.example.com")));
    }

    void aMirrorTakesTheLongestPrefixAndCannotBeLeft()
    {
        const TextMap mirrors{{"https://a.example.com", "https://m.example.com/a"},
                              {"https://a.example.com/x/", "http://127.0.0.1:1"}};
        QCOMPARE(mirrored("https://a.example.com/y", mirrors), QUrl("https://m.example.com/a/y"));
        QCOMPARE(mirrored("https://a.example.com/x/y", mirrors), QUrl("http://127.0.0.1:1/y"));
        QVERIFY(!mirrored("https://a.example.com.example.org/", mirrors));
        QCOMPARE(mirrored("https://a.example.com/../b", mirrors), QUrl());
    }

    void aFetchThatHangsCanBeStopped()
    {
        FileServer server;
        Scope scope;
        QObject context;
        server.fault = [&](const HttpStandIn::Request &) {
            QMetaObject::invokeMethod(&context, [&scope] { scope.stop(); }, Qt::QueuedConnection);
            return QByteArray();
        };
        m_repository->write("app/kustomization.yaml", "resources: ['" + server.url() + "/a.yaml']");
        Renderer renderer(m_repository->options);
        QList<qsizetype> progress;
        renderer.onFetch = [&progress](qsizetype ended, qsizetype total) { progress = {ended, total}; };
        const Checkout checkout = Checkout::open(m_repository->target).value();
        QVERIFY(failedWith(finish(renderer.render(checkout, {}, {}, scope.token())), Error::Kind::Cancelled));
        QCOMPARE(progress, QList<qsizetype>({0, 1}));
    }
};

QTEST_GUILESS_MAIN(TestFetching)
#include "tst_fetching.moc"
