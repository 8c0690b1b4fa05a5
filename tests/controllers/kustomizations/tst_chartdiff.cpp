#include "controllers/kustomizations/diff/difftext.h"
#include "tests/support/charts.h"

using namespace Flux;

/// What a reviewer is told of a change to the sample repository.
class TestChartDiff : public QObject
{
    Q_OBJECT

    std::unique_ptr<FluxRepository> m_repository;

    QString text() { return diffAsText(m_repository->diff(), "main"); }
    /// What comes before the objects, without the first sentence.
    QString impact() { return text().section("\n\n===", 0, 0).section("\n\n", 1); }

private slots:
    void init()
    {
        m_repository = std::make_unique<FluxRepository>();
        m_repository->copyIn(PILOTHOUSE_SOURCE_DIR "/resources/sandbox/repository");
        m_repository->target.entry = m_repository->path("clusters/production");
        m_repository->options.checksSchemas = true;
        m_repository->replace("clusters/production/variables.yaml", "name: db-var", "name: db-vars");
        m_repository->commit();
    }

    void withNoChangeThereIsNoneThoughAChartDrawsAtRandom() { QCOMPARE(text(), "No changes since main."); }

    void aNewImageIsToldFirstAndThenShownInTheChartsObject()
    {
        m_repository->replace("apps/checkout/release.yaml", "2.7.3", "2.8.0");
        QCOMPARE(impact(), "Images:\n  Deployment shop/checkout: registry.example.com/shop/checkout: 2.7.3 → 2.8.0\n\n"
                           "Will restart:\n  Deployment shop/checkout");
        VERIFY_CONTAINS(text(), "Deployment shop/checkout (changed), from HelmRelease shop/checkout\n"
                                "  spec.template.spec.containers[name=web].image\n");
        VERIFY_CONTAINS(diffAsMarkdown(m_repository->diff(), "main"),
                        "**Will restart**\n\n- `Deployment shop/checkout`\n");
    }

    void labelsThatRepeatTheVersionAreFoldedButTheRestartIsTold()
    {
        m_repository->replace("charts/web/Chart.yaml", "1.4.0", "1.5.0");
        const QString all = text();
        QVERIFY2(!all.contains("helm.sh/chart"), qPrintable(all));
        VERIFY_CONTAINS(all, "Folded: 28 fields");
        VERIFY_CONTAINS(all, "HelmRelease search/search and HelmRelease cache/sessions: web: 1.4.0 → 1.5.0");
        VERIFY_CONTAINS(all.section("Will restart", 1), "Deployment ingress/traefik");
    }

    void checksumsAndRandomValuesAreFolded()
    {
        m_repository->replace("apps/search/release.yaml", "    image:", "    settings: {MODE: fast}\n    image:");
        m_repository->replace("infrastructure/cache/redis.yaml", "7.4", "8.0");
        const QString all = text();
        VERIFY_CONTAINS(all, "data.MODE");
        VERIFY_CONTAINS(all, "Folded: 2 fields");
        QVERIFY2(!all.contains("checksum/settings") && !all.contains("PASSWORD"), qPrintable(all));
    }

    void aChangeBesideARandomValueIsShown()
    {
        const QString path = "charts/store/templates/conf.yaml";
        m_repository->write(path, configMap("conf", "a: \"id={{ randAlphaNum 8 }},x=a\\nlevel=info\", b: fixed"));
        m_repository->commit();
        m_repository->replace(path, "fixed", "{{ randAlphaNum 8 | quote }}");
        QVERIFY(!text().contains("data.a"));
        VERIFY_CONTAINS(text(), "-   fixed");
        m_repository->replace(path, "info", "debug");
        VERIFY_CONTAINS(text(), "+   level=debug");
        m_repository->replace(path, "x=a\\nlevel=debug", "x=b\\nlevel=info");
        VERIFY_CONTAINS(text(), ",x=b");
    }

    void aSecretThatReallyChangesIsNamedAndMasked()
    {
        m_repository->replace("charts/store/templates/store.yaml", "{{ randAlphaNum 24 | quote }}", "zebrafish");
        const QString all = text();
        VERIFY_CONTAINS(all, "stringData.PASSWORD");
        QVERIFY(!all.contains("zebrafish"));
    }

    void anImmutableFieldIsTheFirstThingTold()
    {
        m_repository->replace("infrastructure/cache/redis.yaml", "1Gi", "2Gi");
        QCOMPARE(impact(), "Will fail to apply, as an immutable field changes:\n"
                           "  StatefulSet cache/redis: spec.volumeClaimTemplates[0].spec.resources.requests.storage");
    }

    void volumesAndNamespacesComeFirstAmongDeletions()
    {
        const QString claim =
            "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %1, annotations: {%2}}}\n---\n";
        m_repository->write("charts/store/templates/claims.yaml",
                            claim.arg("data", "") + claim.arg("kept", "helm.sh/resource-policy: keep"));
        m_repository->commit();
        m_repository->write("infrastructure/cache/redis.yaml", "");
        QCOMPARE(impact(),
                 "Will be deleted:\n  PersistentVolumeClaim cache/data\n  Namespace cache\n  StatefulSet cache/redis\n"
                 "  HelmRelease cache/redis\n  Secret cache/redis");
        m_repository->replace("clusters/production/infrastructure.yaml", "prune: true", "prune: false");
        QVERIFY(!text().contains("Will be deleted"));
    }

    void aReleaseThatMovesToAnotherKustomizationLosesNothing()
    {
        m_repository->write("apps/indexer/search.yaml", contentsOf(m_repository->path("apps/search/release.yaml")));
        m_repository->write("apps/search/release.yaml", "");
        const QString all = text();
        QVERIFY2(!all.contains("Will be deleted") && !all.contains("Deployment"), qPrintable(all));
    }

    void anotherStorageNamespaceUninstallsFirst()
    {
        m_repository->replace("infrastructure/cache/redis.yaml",
                              "  interval:", "  storageNamespace: other\n  interval:");
        VERIFY_CONTAINS(impact(), "StatefulSet cache/redis: its release is uninstalled first");
    }

    void aReleaseThatFailsIsReportedAndItsObjectsAreNotTakenForRemoved()
    {
        m_repository->replace("apps/checkout/release.yaml", "tag:", "tga:");
        const QString all = text();
        QVERIFY2(all.startsWith("It does not render: 1 failed"), qPrintable(all));
        VERIFY_CONTAINS(all, "HelmRelease shop/checkout: apps/checkout/release.yaml:15: The chart's schema refuses");
        QVERIFY(!all.contains("Deployment"));
    }

    void theReleasesOfAKustomizationThatFailsAreNotTakenForRemoved()
    {
        m_repository->write("apps/checkout/broken.yaml", "a: [");
        QVERIFY(!text().contains("(removed)"));
    }
};

QTEST_GUILESS_MAIN(TestChartDiff)
#include "tst_chartdiff.moc"
