#include "controllers/kustomizations/diff/annotations.h"
#include "controllers/kustomizations/diff/difftext.h"
#include "tests/support/charts.h"

using namespace Flux;

/// A diff as a reviewer reads it.
class TestReview : public QObject
{
    Q_OBJECT

    std::unique_ptr<FluxRepository> m_repository;

    void write(const QString &path, const QString &text) { m_repository->write(path, text); }
    QString text() { return diffAsText(m_repository->diff(), "main"); }
    QString markdown() { return diffAsMarkdown(m_repository->diff(), "main"); }

    QStringList changedFields(const QString &before, const QString &after)
    {
        const QString thing = "{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}, l: [%1]}";
        write("app/a.yaml", thing.arg(before));
        m_repository->commit();
        write("app/a.yaml", thing.arg(after));
        QStringList paths;
        for (const FieldDiff &field : m_repository->diff().inOrder().value(0).objects.value(0).fields)
            paths.append(field.path);
        return paths;
    }

private slots:
    void init()
    {
        m_repository = std::make_unique<FluxRepository>();
        write("cluster/app.yaml", kustomization("app", "./app"));
    }

    void theFirstCauseComesFirstAndWhatItBlocksIsFolded()
    {
        write("cluster/app.yaml", kustomization("root", "./apps"));
        for (const QString name : {"a", "b", "z"}) {
            write("apps/" + name + ".yaml", kustomization(name, "./src/" + name));
            write("src/" + name + "/a.yaml", configMap(name));
        }
        m_repository->commit();
        m_repository->replace("apps/z.yaml", "  path", "   path");
        const QStringList lines = text().split('\n');
        QCOMPARE(lines.value(2), "First causes:");
        VERIFY_CONTAINS(lines.value(3), "Kustomization flux-system/root: apps/z.yaml:");
        QCOMPARE(lines.sliced(4), {"    It holds up flux-system/a and flux-system/b."});
        QCOMPARE(m_repository->diff().inOrder().first().id.name, "root");
        VERIFY_CONTAINS(annotationsFor(m_repository->diff()).join('\n'), "::error file=apps/z.yaml,line=");
    }

    void onlyTheWarningsThatTheChangeBringsAreInIt()
    {
        write("cluster/app.yaml", kustomization("app", "./app", "postBuild: {substitute: {HOST: a}}"));
        write("app/a,b%.yaml", configMap("old", "k: 'x${OLD}'") + configMap("a", "k: 'www.${HOST}'"));
        m_repository->commit();
        write("app/a,b%.yaml", "# Moved\n" + configMap("old", "k: 'x${OLD}'") + configMap("a", "k: 'www.${HSOT}'"));
        VERIFY_CONTAINS(markdown(), "**New warnings**\n\n- `app/a,b%.yaml:");
        QVERIFY(!markdown().contains("OLD"));
        const QStringList annotations = annotationsFor(m_repository->diff());
        QCOMPARE(annotations.size(), 1);
        VERIFY_CONTAINS(annotations.first(), "::warning file=app/a%2Cb%25.yaml,line=");
        VERIFY_CONTAINS(annotations.first(), "::${HSOT} is not set");
    }

    void aChangeBelowASuspendedKustomizationIsShownAsSuch()
    {
        write("cluster/app.yaml", kustomization("app", "./app", "suspend: true")
                                      + kustomization("after", "./after", "dependsOn: [{name: app}]"));
        write("app/a.yaml", kustomization("child", "./child"));
        write("child/a.yaml", configMap("a", "k: old"));
        write("after/a.yaml", configMap("after"));
        m_repository->commit();
        QCOMPARE(text(), "No changes since main.");
        m_repository->replace("child/a.yaml", "old", "new");
        VERIFY_CONTAINS(text(), "flux-system/child (changed, suspended)\nIt is suspended, or its parent is");
        VERIFY_CONTAINS(text(), "+   new");

        write("app/a.yaml", "a: [");
        VERIFY_CONTAINS(text(), "It would not render if it were resumed: app/a.yaml");
        QCOMPARE(m_repository->states(), "after=ready app=suspended");
    }

    void aChangeToASuspendedReleaseIsShownAsSuch()
    {
        writeChart(m_repository->path("charts/web"));
        write("app/a.yaml", helmRelease("web", chartInCheckout() + "suspend: true\nvalues: {a: old}"));
        m_repository->commit();
        m_repository->replace("app/a.yaml", "old", "new");
        VERIFY_CONTAINS(text(), "HelmRelease apps/web is suspended");
        VERIFY_CONTAINS(text(), "ConfigMap apps/web-web (changed)");
    }

    void itemsSideBySideArePairedByLikeness()
    {
        QCOMPARE(changedFields("{alert: Read, expr: r>1}, {alert: Write, expr: w>1}",
                               "{alert: Read, expr: r>2}, {alert: Write, expr: w>2}"),
                 QStringList({"l[0].expr", "l[1].expr"}));
        QCOMPARE(changedFields("{alert: Read, expr: r>1, for: 5m}",
                               "{alert: New, expr: n, for: 5m}, {alert: Read, expr: r>2, for: 5m}"),
                 QStringList({"l[0]", "l[1].expr"}));
        QCOMPARE(changedFields("--a=1, --b=1", "--a=2, --b=2"), QStringList({"l[0]", "l[1]"}));
    }

    void aGeneratedConfigMapIsOneChangedObjectAndItsUsersRestart()
    {
        write("app/kustomization.yaml",
              "resources: [a.yaml]\nconfigMapGenerator: [{name: values, files: [values.yaml]}]");
        write("app/a.yaml", "{apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {template: {spec: "
                            "{volumes: [{name: v, configMap: {name: values}}]}}}}");
        write("app/values.yaml", "# one — two\na: 1\nb: 2\n");
        m_repository->commit();
        m_repository->replace("app/values.yaml", "b: 2", "b: 3");
        const QString all = text();
        VERIFY_CONTAINS(all, "0 objects added, 1 changed and 0 removed");
        VERIFY_CONTAINS(all, "Will restart:\n  Deployment d");
        VERIFY_CONTAINS(all, "    a: 1\n-   b: 2\n+   b: 3");
        QVERIFY(!all.contains("Will be deleted"));
    }

    void aCommentFitsInBytesAndNamesWhatItLeavesOut()
    {
        write("app/a.yaml", configMap("a"));
        m_repository->commit();
        QString many;
        for (int i = 100; i < 200; ++i)
            many += configMap(u"m%1"_s.arg(i), "k: " + QString(500, QChar(0x6f22)));
        write("app/b.yaml", many);
        const QString comment = markdown();
        QCOMPARE_LT(comment.toUtf8().size(), 65'536);
        const qsizetype shown = comment.count("**added**");
        VERIFY_CONTAINS(
            comment, u"**%1 sections did not fit in a comment:** `ConfigMap m%2`"_s.arg(100 - shown).arg(100 + shown));
    }
};

QTEST_GUILESS_MAIN(TestReview)
#include "tst_review.moc"
