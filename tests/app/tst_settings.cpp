#include "app/commandline.h"
#include "app/features/features.h"
#include "app/features/kustomizationsfeature.h"
#include "core/settings/tuning.h"
#include "tests/support/program.h"

#include <QApplication>
#include <QLabel>

namespace {

const QByteArray formatOne =
    "{\n"
    "\"version\": 1,\n"
    "\"appearance\": \"dark\",\n"
    "\"unlocked\": [{\"server\": \"https://a\", \"identity\": \"me\", \"fingerprint\": \"ab\"}],\n"
    "\"options\": {\"kkp-namespace\": \"kkp\"},\n"
    "\"fromTheFuture\": [1]\n"
    "}";

ContextConfig contextOn(const QString &name, const QString &server, const QByteArray &authority)
{
    ContextConfig config;
    config.name = name;
    config.server = QUrl(server);
    config.cluster.authority.data = authority;
    return config;
}

Result<CommandLine> parse(const QString &line)
{
    return CommandLine::parse(QProcess::splitCommand("pilothouse " + line));
}

Result<Settings> load(const QString &path)
{
    return Settings::load(path, tunables());
}

Result<TunableValues> optionsOf(const QString &line, const TunableValues &stored)
{
    return tuned(tunables(), parse(line).value().invocation.flags, stored);
}

} // namespace

/// The settings file and the command line's options.
class TestSettings : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;
    QString m_path = m_folder.filePath("mes réglages/settings.json");

private slots:
    void followsXdg()
    {
        qputenv("XDG_CONFIG_HOME", "/c");
        qputenv("XDG_STATE_HOME", "/s");
        QCOMPARE(Settings::defaultPath(), "/c/pilothouse/settings.json");
        QCOMPARE(stateFolder(), "/s/pilothouse");
    }

    void aContextsOwnOptionsLapseWhenItNamesAnotherServer()
    {
        const QString path = m_folder.filePath("contexts.json");
        ContextConfig config;
        config.name = "staging";
        config.server = QUrl("https://a");
        VERIFY_OK(Settings::update(path, [&config](Settings &settings) {
            settings.options = {{"consul-deny", "general"}};
            settings.setOptionsFor(config, {{"consul-deny", "own"}});
        }));
        const Settings settings = load(path).value();
        QCOMPARE(settings.optionsFor(config, tunables()).value("consul-deny"), "own");
        config.server = QUrl("https://b");
        QCOMPARE(settings.optionsFor(config, tunables()).value("consul-deny"), "general");
    }

    void anApprovalHoldsForItsClusterUnderAnyContextAndForNoOther()
    {
        const QString path = m_folder.filePath("approvals.json");
        const ContextConfig given = contextOn("staging", "https://127.0.0.1:1", "one");
        const auto open = [&](const TunableValues &flags) {
            const Workspace::Places places{{{m_folder.filePath("kubeconfig")}}, path, m_folder.path()};
            return std::make_unique<Workspace>(places, load(path).value(), tunables(), flags);
        };
        VERIFY_OK(open({})->approve(given, "kms-allow", "https://stored"));
        const auto workspace = open({{"kms-allow", "https://flag"}, {"kms-route", "flag=127.0.0.1:2"}});
        workspace->openSession(given);

        const auto approvalsOn = [&workspace](const ContextConfig &config) {
            const TunableValues values = workspace->optionsFor(config);
            return values["kms-allow"] + ";" + values["kms-route"];
        };
        QCOMPARE(approvalsOn(contextOn("renamed", "https://127.0.0.1:1", "one")),
                 "https://stored https://flag;flag=127.0.0.1:2");
        QCOMPARE(approvalsOn(contextOn("staging", "https://127.0.0.1:3", "one")), ";");
        QCOMPARE(approvalsOn(contextOn("staging", "https://127.0.0.1:1", "another")), ";");
    }

    void aMisspeltNameGetsAWarningWithItsLine()
    {
        QCOMPARE(load(writeFile(m_path, formatOne)).value().warnings, QStringList());
        writeFile(m_path, "{\"options\": {\"kkp-namespce\": \"a\",\n"
                          "\"frob\": \"a\"},\n"
                          "\"contexts\": [{\"options\": {\"kms-target\": \"anywhere\"}},\n"
                          "{\"option\": {}}],\n"
                          "\"editor\": \"vi\", \"apperance\": \"dark\"}");
        const QString warnings = load(m_path).value().warnings.join('\n');
        const QString form = m_path + ", line %1: \"%2\" is not known here, and is ignored. %3";
        VERIFY_CONTAINS(warnings, form.arg("1", "kkp-namespce", "Did you mean \"kkp-namespace\"?"));
        VERIFY_CONTAINS(warnings, form.arg("2", "frob", "See pilothouse --help."));
        VERIFY_CONTAINS(warnings, form.arg("3", "kms-target", "Did you mean \"kms-targets\"?"));
        VERIFY_CONTAINS(warnings, form.arg("4", "option", "Did you mean \"options\"?"));
        VERIFY_CONTAINS(warnings, form.arg("5", "editor", "It belongs under \"options\"."));
        VERIFY_CONTAINS(warnings, form.arg("5", "apperance", "Did you mean \"appearance\"?"));
    }

    void commandsAndTheWindowShowThatWarning()
    {
        const QTemporaryDir home;
        writeFile(home.filePath(".config/pilothouse/settings.json"), "{\"options\": {\"flux-verison\": \"2.7\"}}");
        const QString kubeconfig = writeFile(home.filePath("kubeconfig"), "{}");
        const QString advice = "Did you mean \"flux-version\"?";
        VERIFY_CONTAINS(Program(home, "status seeds").outcome(), advice);
        VERIFY_CONTAINS(Program(home, "render " + home.filePath("none")).outcome(), advice);

        qputenv("XDG_CONFIG_HOME", home.filePath(".config").toUtf8());
        qputenv("XDG_STATE_HOME", home.filePath("state").toUtf8());
        Scope interruption;
        const CommandLine line = parse("--kubeconfig " + kubeconfig).value();
        auto running = line.job.run(line.invocation, interruption.token());
        QString shown;
        for (const QWidget *widget : QApplication::allWidgets()) {
            if (widget->objectName() == "warning" && widget->isVisible())
                shown += widget->findChild<QLabel *>()->text();
        }
        interruption.stop();
        VERIFY_OK(finish(std::move(running)));
        VERIFY_CONTAINS(shown, advice);
    }

    void readsFormatOneHoweverItWasSaved()
    {
        for (const QByteArray &bytes :
             {formatOne, "\xef\xbb\xbf" + QByteArray(formatOne).replace("\n", "\r\n"), "# mine\n" + formatOne}) {
            const Result<Settings> settings = load(writeFile(m_path, bytes));
            VERIFY_OK(settings);
            QCOMPARE(settings->appearance, Appearance::Dark);
            QVERIFY(settings->unlocks == QList<Unlock>({{"https://a", "me", "ab"}}));
            QCOMPARE(settings->options.value("kkp-namespace"), "kkp");
        }
    }

    void anUpdateKeepsEverythingElse()
    {
        writeFile(m_path, formatOne);
        VERIFY_OK(Settings::update(m_path, [](Settings &settings) { settings.appearance = Appearance::Light; }));
        QCOMPARE(yaml(contentsOf(m_path)), yaml(QByteArray(formatOne).replace("dark", "light")));
    }

    void aFileThatCannotBeReadIsNamedAndLeftAlone()
    {
        const QList<std::pair<QByteArray, QString>> cases{{"{\n\"unlocked\": [", "line 2"},
                                                          {"{\n\"unlocked\": 3}", "line 2: unlocked must be a list"},
                                                          {R"({"version": 2})", "newer Pilothouse"}};
        for (const auto &[bytes, problem] : cases) {
            const QString error = errorText(Settings::update(writeFile(m_path, bytes), [](Settings &) {}));
            VERIFY_CONTAINS(error, problem);
            VERIFY_CONTAINS(error, m_path);
            QCOMPARE(contentsOf(m_path), bytes);
        }
    }

    void aFlagBeatsTheFileWhichBeatsTheDefault()
    {
        const TunableValues stored{{"kkp-namespace", "stored"}, {"kkp-version", "v1.2.3"}};
        const TunableValues values = optionsOf("status seeds --kkp-namespace flag", stored).value();
        QCOMPARE(values["kkp-namespace"], "flag");
        QCOMPARE(values["kkp-version"], "v1.2.3");
        QCOMPARE(values["lease-namespace"], "default");
        VERIFY_CONTAINS(errorText(optionsOf("--kkp-version latest", {})), "not a valid version");
    }

    void optionsMayStandAnywhereAsWithKubectl()
    {
        const Invocation invocation = parse("--context=c -nshop --yes reconcile -ojson seeds a -v").value().invocation;
        QCOMPARE(QStringList({invocation.context, invocation.namespaceName}), QStringList({"c", "shop"}));
        QVERIFY(invocation.isVerbose);
        VERIFY_CONTAINS(errorText(parse("-odot reconcile seeds a")), "not a format of reconcile");
        VERIFY_CONTAINS(errorText(parse("--timeout 5m1s reconcile seeds a")), "--timeout takes");
        QCOMPARE(parseTimeout("1m30s"), 90s);
    }

    void misuseIsNamed()
    {
        const QList<std::pair<QString, QString>> cases{
            {"stats", "not a command"},
            {"status", "Usage: pilothouse status"},
            {"status nodes", "not a controller"},
            {"status seeds extra", "Usage"},
            {"status seeds -o dot", "not a format"},
            {"status seeds --all", "does not go with status"},
            {"reconcile seeds", "Usage"},
            {"reconcile seeds a/b --all", "Usage"},
            {"reconcile seeds --all --timeout soon", "--timeout"},
            {"reconcile seeds --all --namespace=", "--namespace is empty"},
            {"run seeds --context=", "--context is empty"},
            {"status seeds -n a/b", "not a valid namespace"},
            {"reconcile seeds a/b -n c", "not in the namespace c"},
            {"plan seeds --with-source", "does not go with seeds"},
            {"why", "Usage"},
            {"status pods --consul-deny a --consul-deny b", "more than once"},
            {"--view nothing", "not a view"},
            {"--frob", "frob"},
        };
        for (const auto &[line, problem] : cases)
            VERIFY_CONTAINS(errorText(parse(line)), problem);
    }
};

QTEST_MAIN(TestSettings)
#include "tst_settings.moc"
