#include "controllers/kustomizations/diff/difftext.h"
#include "controllers/kustomizations/diff/livecheckout.h"
#include "tests/support/fluxrepository.h"

#include <QRandomGenerator>

using namespace Flux;

namespace {

QStringList linesBetween(const QJsonObject &before, const QJsonObject &after)
{
    const RenderedObject was = wiped(Manifest(before), false);
    const RenderedObject is = wiped(Manifest(after), false);
    QStringList lines;
    for (const DiffLine &line : ObjectDiff::between(&was, &is).value_or(ObjectDiff{{}, Change::Changed, {}}).lines())
        lines.append(line.signedText().simplified());
    return lines;
}

} // namespace

/// What changes between two renders, and a checkout that is being edited.
class TestDiff : public QObject
{
    Q_OBJECT

    std::unique_ptr<FluxRepository> m_repository;

    void write(const QString &path, const QString &text) { m_repository->write(path, text); }

    Result<RenderDiff> diffSince(const QString &ref)
    {
        LiveCheckout live(m_repository->target, m_repository->options);
        live.setBase(ref);
        return QTest::qWaitFor([&live] { return !live.isBusy(); }, waitLimit) ? live.diff() : cancelled();
    }

    RenderDiff diffSinceHead() { return diffSince("HEAD").value(); }

    QString textSince(const QString &ref)
    {
        const Result<RenderDiff> diff = diffSince(ref);
        return diff ? diffAsText(*diff, ref) + '\n' : diff.error().text();
    }

private slots:
    void init()
    {
        m_repository = std::make_unique<FluxRepository>();
        write("cluster/apps.yaml", kustomization("apps", "./apps"));
        for (const QString name : {"a", "b"}) {
            write("apps/" + name + ".yaml", kustomization(name, "./" + name, "prune: true"));
            write(name + "/own.yaml", configMap(name, "k: old"));
        }
        m_repository->commit();
    }

    void itemsOfListsAreMatchedByNameOrElseByContent()
    {
        QCOMPARE(linesBetween(yaml("env: [{name: A, value: '1'}, {name: B}]"),
                              yaml("env: [{name: Z}, {name: A, value: 1}]")),
                 QStringList(
                     {"env[name=Z]", "+ name: Z", "env[name=A].value", "- \"1\"", "+ 1", "env[name=B]", "- name: B"}));
        QCOMPARE(linesBetween(yaml("args: [a, b, c]"), yaml("args: [first, a, b, d]")),
                 QStringList({"args[0]", "+ first", "args[3]", "- c", "+ d"}));
    }

    void aChangedSecretIsNamedAndNotShown()
    {
        QCOMPARE(linesBetween(yaml("{kind: Secret, stringData: {a: hunter1, b: same}}"),
                              yaml("{kind: Secret, stringData: {a: hunter2, b: same}}")),
                 QStringList({"stringData.a", "- '*** (before)'", "+ '*** (after)'"}));
    }

    void theLinesOfGeneratedTextsAccountForEveryDifference()
    {
        QRandomGenerator random(9);
        for (int round = 0; round < 500; ++round) {
            std::array<QStringList, 2> texts;
            for (QStringList &text : texts) {
                for (int count = random.bounded(2, 12); count > 0; --count)
                    text.append(QString::number(random.bounded(4)));
            }
            QStringList patched = texts[0];
            for (const QString &line : linesBetween({{"v", texts[0].join('\n')}}, {{"v", texts[1].join('\n')}})) {
                if (line.startsWith("- "))
                    QVERIFY(patched.removeOne(line.mid(2)));
                else if (line.startsWith("+ "))
                    patched.append(line.mid(2));
            }
            QVERIFY(std::ranges::is_permutation(patched, texts[1]));
        }
    }

    void showsWhatIsAddedChangedAndRemovedWithRemovedKustomizations()
    {
        QCOMPARE(diffAsText(diffSinceHead(), "HEAD"), "No changes since HEAD.");
        write("a/own.yaml", configMap("a", "k: new") + configMap("fresh"));
        QFile::remove(m_repository->path("apps/b.yaml"));
        const QString text = diffAsText(diffSinceHead(), "HEAD");
        VERIFY_CONTAINS(text, "ConfigMap a (changed)\n  data.k\n-   old\n+   new\n");
        VERIFY_CONTAINS(text, "ConfigMap fresh (added)\n+   apiVersion: v1");
        VERIFY_CONTAINS(text, "=== Kustomization flux-system/b (removed)\n\nConfigMap b (removed)");
        VERIFY_CONTAINS(text, "1 object added, 1 changed and 2 removed, in 3 Kustomizations since HEAD.");
    }

    void aFailedRenderRemovesNothing()
    {
        write("apps/b.yaml", "broken: [");
        const RenderDiff diff = diffSinceHead();
        VERIFY_CONTAINS(diff.summary("HEAD"),
                        "It does not render: 1 failed and 1 blocked. No changes in the rest since HEAD.");
        VERIFY_CONTAINS(diffAsText(diff, "HEAD"), "First causes:\n  Kustomization flux-system/apps: apps/b.yaml:1");
    }

    void aChangeToAKustomizationWithNoParentIsShown()
    {
        m_repository->replace("cluster/apps.yaml", "1h", "2h");
        VERIFY_CONTAINS(diffAsText(diffSinceHead(), "HEAD"), "spec.interval\n-   1h\n+   2h");
        m_repository->replace("cluster/apps.yaml", "interval: 2h", "suspend: true");
        m_repository->commit();
        m_repository->replace("cluster/apps.yaml", "./apps", "./other");
        VERIFY_CONTAINS(diffAsText(diffSinceHead(), "HEAD"), "spec.path\n-   ./apps\n+   ./other");
    }

    void theEntrysOwnObjectsAndPatchesAreCompared()
    {
        write("cluster/vars/kustomization.yaml", "resources: [cm.yaml]\npatches: [{path: patch.yaml}]");
        write("cluster/vars/cm.yaml", configMap("vars", "k: base", "flux-system"));
        write("cluster/vars/patch.yaml", configMap("vars", "k: old", "flux-system"));
        m_repository->commit();
        QCOMPARE(textSince("HEAD"), "No changes since HEAD.\n");
        m_repository->replace("cluster/vars/patch.yaml", "old", "new");
        VERIFY_CONTAINS(textSince("HEAD"), "ConfigMap flux-system/vars (changed)\n  data.k\n-   old\n+   new\n");
        write("cluster/broken.yaml", "a: b");
        VERIFY_CONTAINS(textSince("HEAD"), "1 failed and 0 blocked. No changes in the rest");
    }

    void anEntryThatCannotBeReadRemovesNothing()
    {
        write("cluster/apps.yaml", kustomization("apps", "./apps", "a: b: c"));
        VERIFY_CONTAINS(textSince("HEAD"), "1 failed and 0 blocked. No changes in the rest");
    }

    void whatMainHasGainedSinceTheBranchIsLeftOut()
    {
        m_repository->git("branch feature");
        write("b/own.yaml", configMap("b", "k: main"));
        m_repository->commit();
        m_repository->git("checkout --quiet feature");
        write("a/own.yaml", configMap("a", "k: feature"));
        m_repository->commit();
        const QString summary = "0 objects added, 1 changed and 0 removed, in 1 Kustomization since main.";
        VERIFY_CONTAINS(textSince("main"), summary);
        m_repository->render("main");
        QCOMPARE(m_repository->states(), "a=ready apps=ready b=skipped");

        m_repository->git("merge --quiet --no-commit main");
        VERIFY_CONTAINS(textSince("main"), summary);
    }

    void aShallowCloneIsComparedOnlyIfItReachesTheBase()
    {
        m_repository->git("checkout --quiet -b feature");
        write("a/own.yaml", configMap("a", "k: feature"));
        m_repository->commit();
        const auto textInClone = [this](const QString &name) {
            m_repository->git(
                u"clone --quiet --no-local --depth 1 --no-single-branch . \"%1\""_s.arg(m_repository->outside(name)));
            m_repository->target.entry = m_repository->outside(name + "/cluster");
            return textSince("origin/main");
        };
        VERIFY_CONTAINS(textInClone("near"), "+   feature");
        m_repository->commit();
        VERIFY_CONTAINS(textInClone("far"), "git fetch --unshallow");
    }

    void aSubmoduleIsComparedAtTheCommitThatTheBaseNames()
    {
        const FluxRepository library;
        library.write("own.yaml", configMap("shared", "k: old"));
        library.commit();
        m_repository->git(
            u"-c protocol.file.allow=always submodule --quiet add \"%1\" a/library"_s.arg(library.path()));
        m_repository->commit();
        QCOMPARE(textSince("HEAD"), "No changes since HEAD.\n");

        write("a/library/own.yaml", configMap("shared", "k: new"));
        m_repository->git("-C a/library commit --quiet --all --message New");
        m_repository->commit();
        VERIFY_CONTAINS(textSince("HEAD~"), "ConfigMap shared (changed)\n  data.k\n-   old\n+   new\n");

        m_repository->git("submodule --quiet deinit --force a/library");
        QCOMPARE(textSince("HEAD"), "No changes since HEAD.\n");
        VERIFY_CONTAINS(textSince("HEAD~"), "The submodule a/library has changed, and its earlier commit");
    }

    void aCommitMovesTheBase()
    {
        write("a/own.yaml", configMap("renamed"));
        LiveCheckout live(m_repository->target, m_repository->options);
        live.setBase("main");
        EVENTUALLY(!live.isBusy() && live.diff()->kustomizations.size() == 1);
        m_repository->commit();
        EVENTUALLY(live.diff()->kustomizations.isEmpty());
    }

    void markdownKeepsTheRepositorysTextInsideCodeAndFitsAComment()
    {
        write("a/own.yaml", configMap("'x` <img src=x> @all'", "k: \"a\\n````\\n# Heading\""));
        const QString markdown = diffAsMarkdown(diffSinceHead(), "HEAD");
        VERIFY_CONTAINS(markdown, "**added** `` ConfigMap x` <img src=x> @all ``");
        VERIFY_CONTAINS(markdown, "`````diff\n");

        QString many;
        for (int i = 0; i < 300; ++i)
            many += configMap(u"c%1"_s.arg(i));
        write("a/own.yaml", many);
        const QString large = diffAsMarkdown(diffSinceHead(), "HEAD");
        QCOMPARE_LT(large.size(), 65'536);
        VERIFY_CONTAINS(large, "did not fit in a comment");
    }

    void savingAFileBuildsOnlyWhatItAffectsAndNothingFallsBackMeanwhile()
    {
        LiveCheckout live(m_repository->target, m_repository->options);
        EVENTUALLY(!live.isBusy());
        QCOMPARE(live.builder().buildCount(), 3);
        bool hasFallenBack = false;
        connect(&live, &LiveCheckout::changed, this, [&] {
            hasFallenBack =
                hasFallenBack || std::ranges::count(live.report().listedRows(), State::Ready, &Row::state) != 4;
        });
        const auto namesInA = [&live] {
            return namesIn(live.report().rows.value({kustomizationKind, "flux-system", "a"}));
        };

        write("a/own.yaml", configMap("renamed"));
        EVENTUALLY_EQUAL(namesInA(), QStringList{"renamed"});
        EVENTUALLY(!live.isBusy());
        QCOMPARE(live.builder().buildCount(), 4);

        QFile inPlace(m_repository->path("a/own.yaml"));
        QVERIFY(inPlace.open(QIODevice::Append | QIODevice::Unbuffered));
        inPlace.write(configMap("appended").toUtf8());
        EVENTUALLY_EQUAL(namesInA().size(), 2);
        write("a/new/folder/more.yaml", configMap("more"));
        EVENTUALLY_EQUAL(namesInA().size(), 3);
        QVERIFY(!hasFallenBack);
    }

    void nodesFillInAndARenderCanBeStopped()
    {
        write("b/hang.yaml", configMap("hang"));
        m_repository->wrapKustomize("if [ -e hang.yaml ]; then sleep 600; fi");
        m_repository->options.timeout = 5min;
        LiveCheckout live(m_repository->target, m_repository->options);
        EVENTUALLY(live.progress() == std::pair(qsizetype(3), qsizetype(4)));
        QCOMPARE(live.report().rows.value({kustomizationKind, "flux-system", "a"}).state, State::Ready);
        live.cancel();
        QVERIFY(!live.isBusy());
        VERIFY_CONTAINS(live.caveat(), "stopped");
    }
};

QTEST_GUILESS_MAIN(TestDiff)
#include "tst_diff.moc"
