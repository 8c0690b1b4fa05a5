#include "ui/window/mainwindow.h"

#include "core/base/text.h"
#include "ui/checkout/checkoutpage.h"
#include "ui/page/settingsdialog.h"
#include "ui/widgets/noticescreen.h"
#include "ui/window/contextcolor.h"
#include "ui/window/contextpicker.h"
#include "ui/window/editmenu.h"
#include "ui/window/filemenu.h"
#include "ui/window/gomenu.h"
#include "ui/window/lockbutton.h"
#include "ui/window/namespacepicker.h"
#include "ui/window/notifier.h"
#include "ui/window/pagestack.h"
#include "ui/window/paletteentries.h"
#include "ui/window/sessionbar.h"
#include "ui/window/shortcutsheet.h"
#include "ui/window/signinbanner.h"
#include "ui/window/statustext.h"
#include "ui/window/viewmenu.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QGuiApplication>
#include <QMenuBar>
#include <QShortcut>
#include <QStatusBar>
#include <QStyleHints>

namespace Pilothouse {

MainWindow::MainWindow(Workspace &workspace, Start start)
    : m_workspace(workspace)
    , m_place(std::move(start))
    , m_repository(workspace)
    , m_panelWidth(workspace.preferences().panelWidth)
    , m_fileMenu(new FileMenu(m_repository, workspace, this))
    , m_editMenu(new EditMenu(this))
    , m_viewMenu(new ViewMenu(workspace, this))
    , m_goMenu(new GoMenu(this))
{
    const auto applyTheme = [this] { Theme::apply(m_workspace.appearance()); };
    applyTheme();
    setWindowIcon(QIcon(u":/icons/pilothouse.svg"_s));
    resize(1440, 860);
    makeWidgets(); // After the theme, or they would keep the font that they were made with.
    makeMenus();

    connect(QGuiApplication::styleHints(), &QStyleHints::colorSchemeChanged, this, applyTheme);
    connect(m_contexts, &ContextPicker::picked, this, [this](const QString &chosen) {
        if (chosen != m_place.context || !m_open)
            switchTo(chosen);
    });
    connect(m_notice, &NoticeScreen::actionClicked, this, [this] {
        if (!m_connection && m_connection.error().reason == noKubeconfig)
            m_fileMenu->askForKubeconfig();
        m_workspace.kubeconfig().reload();
        switchTo(m_place.context);
    });
    connect(&workspace.kubeconfig(), &KubeconfigWatcher::changed, this, [this] {
        m_transition = std::make_unique<Scope>();
        followKubeconfig(m_transition->token());
    });
    connect(&m_repository, &Repository::failed, this, [this](const Error &error) { warn(error.text()); });
    connect(&m_repository, &Repository::changed, this, &MainWindow::fillInForContext);
    connect(m_fileMenu, &FileMenu::opened, this, [this] {
        m_place.view = CheckoutPage::name;
        if (m_open)
            m_open->pages->showPage(m_place.view);
    });

    m_repository.setBase(m_place.base);
    if (!m_place.repository.entry.isEmpty()) {
        m_repository.open(m_place.repository);
        if (m_place.view.isEmpty() || m_place.view == u"kustomizations")
            m_place.view = CheckoutPage::name;
    }
    switchTo(m_place.context);
    if (m_place.view == CheckoutPage::name)
        m_repository.resume();
}

MainWindow::~MainWindow()
{
    m_transition.reset();
    m_editMenu->aimAt(nullptr, {});
    m_open.reset();
}

bool MainWindow::isSettled() const
{
    if (!m_open)
        return !m_loneCheckout || m_loneCheckout->isSettled();
    return (m_open->hasTriedToIdentify || showsCheckout()) && m_open->pages->current()->isSettled();
}

bool MainWindow::showsCheckout() const
{
    return m_open ? m_place.view == CheckoutPage::name : m_loneCheckout != nullptr;
}

Result<> MainWindow::outcome() const
{
    if (!showsCheckout())
        return m_connection;
    const Flux::LiveCheckout *live = m_repository.checkout();
    return live ? live->checkout().transform([](const auto &) {}) : m_repository.outcome();
}

void MainWindow::warn(const QString &text)
{
    m_warning->present(text);
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    if (!m_mayClose) {
        m_transition = std::make_unique<Scope>();
        standDownAndClose(m_transition->token());
    }
    event->setAccepted(m_mayClose);
    if (m_mayClose)
        emit closed();
}

void MainWindow::makeMenus()
{
    for (QMenu *menu : QList<QMenu *>{m_fileMenu, m_editMenu, m_viewMenu, m_goMenu})
        menuBar()->addMenu(menu);
    m_settingsMenu = menuBar()->addMenu(tr("&Settings"));
    menuBar()->addMenu(tr("&Help"))->addAction(tr("&Keyboard Shortcuts"), Qt::Key_F1, this, [this] {
        (new ShortcutSheet(this))->open();
    });

    const auto report = [this](const Error &error) { warn(error.text()); };
    connect(m_fileMenu, &FileMenu::failed, this, report);
    connect(m_viewMenu, &ViewMenu::failed, this, report);
    connect(m_viewMenu, &ViewMenu::preferencesChanged, this, &MainWindow::applyPreferences);
    connect(m_editMenu, &EditMenu::reported, this,
            [this](const QString &text) { statusBar()->showMessage(oneLine(text), 6000); });
    connect(m_goMenu, &GoMenu::searchRequested, this, &MainWindow::openPalette);
    connect(m_goMenu, &GoMenu::contextRequested, m_contexts, &ContextPicker::picked);
    connect(m_goMenu, &GoMenu::windowRequested, this, &MainWindow::windowRequested);
}

void MainWindow::addSettingsActions()
{
    PageStack *pages = m_open->pages.get();
    for (Reconciler *reconciler : session()->mainReconcilers()) {
        auto *action = new QAction(reconciler->info().title + u'…', pages);
        m_settingsMenu->addAction(action);
        connect(action, &QAction::triggered, pages, [this, pages, reconciler] {
            auto *dialog = new SettingsDialog(pages, *session(), *reconciler, m_workspace);
            // Queued, since the dialog goes with the context.
            if (!m_workspace.takesSettingsAtOnce(*reconciler))
                connect(dialog, &QDialog::accepted, this, [this] { switchTo(m_place.context); }, Qt::QueuedConnection);
            dialog->open();
        });
    }
}

void MainWindow::openPalette()
{
    auto *palette = new Palette(m_open ? m_open->pages.get() : centralWidget());
    const auto fill = [this, palette, fixed = entriesOf(*menuBar()) + buttonsIn(*this)] {
        palette->setEntries(m_open ? objectsOf(*session(), *m_open->pages) + fixed : fixed);
    };
    if (m_open) {
        session()->tracer().start();
        connect(&session()->tracer(), &Incidents::Tracer::changed, palette, fill);
    }
    fill();
    palette->show();
}

void MainWindow::applyPreferences()
{
    const Preferences &preferences = m_workspace.preferences();
    const QString context = m_open ? m_place.context : QString();
    m_viewMenu->setContext(context);
    m_stripe->setStyleSheet(m_open ? u"background: "_s + colorNamed(colorNameOf(context, preferences)).name()
                                   : QString());
    if (m_open && preferences.notifies != (m_open->notifier != nullptr))
        m_open->notifier = preferences.notifies ? std::make_unique<Notifier>(*session()) : nullptr;
    const Kubeconfig kubeconfig = m_workspace.kubeconfig().current().value_or(Kubeconfig());
    m_contexts->present(
        kubeconfig, m_open || kubeconfig.contexts.contains(m_place.context) ? m_place.context : QString(), preferences);
}

void MainWindow::explainNoContext(const Error &error)
{
    const QString withoutCluster = tr("File > Open Repository renders a checkout with no cluster.");
    if (error.reason == noKubeconfig) {
        m_notice->present({State::Skipped, tr("Welcome to Pilothouse"),
                           tr("It reaches clusters through your kubeconfig, and changes nothing until you unlock one."),
                           u"%1\n%2"_s.arg(error.message, withoutCluster), tr("Add a kubeconfig…"), windowIcon()});
    } else {
        m_notice->present({State::Failed, tr("No context is open"), error.message,
                           u"%1\n%2"_s.arg(error.advice, withoutCluster).trimmed(), tr("Try again")});
    }
}

void MainWindow::makeWidgets()
{
    m_stripe = new QFrame;
    m_contexts = new ContextPicker;
    m_notice = new NoticeScreen;
    m_mode = new Label({}, Label::Tone::Muted);

    auto *bar = new QFrame;
    bar->setObjectName(u"topBar"_s);
    m_topBar = new QHBoxLayout(bar);
    m_topBar->setContentsMargins(10, 4, 12, 8);
    m_topBar->setSpacing(8);
    m_topBar->addWidget(m_contexts, 0, Qt::AlignLeft);

    setCentralWidget(new QWidget);
    m_column = new QVBoxLayout(centralWidget());
    m_column->setContentsMargins({});
    m_column->setSpacing(0);
    m_stripe->setObjectName(u"stripe"_s);
    m_stripe->setFixedHeight(3);
    m_column->addWidget(bar);
    m_column->addWidget(m_stripe);
    m_column->addWidget(m_notice, 1);
    m_warning = new Banner(u"warning"_s, centralWidget());

    m_mode->setObjectName(u"mode"_s);
    m_mode->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addWidget(m_mode, 1);
}

void MainWindow::fillContexts()
{
    const Kubeconfig kubeconfig = m_workspace.kubeconfig().current().value_or(Kubeconfig());
    m_goMenu->setContexts(kubeconfig.contexts.keys());
    applyPreferences();
    if (!kubeconfig.faults.isEmpty())
        warn(tr("Not loaded: %1").arg(kubeconfig.faults.join(u'\n')));
}

void MainWindow::switchTo(const QString &context, bool mayUnlock)
{
    m_place.context = context;
    m_transition = std::make_unique<Scope>();
    replaceSession(mayUnlock, m_transition->token());
}

Task<> MainWindow::replaceSession(bool mayUnlock, StopToken stop)
{
    if (m_open) {
        // The picker already names the next context, so the old one must take no more clicks.
        m_open->pages->setEnabled(false);
        m_open->bar->setEnabled(false);
        co_await m_open->session->standDown(stop);
        if (stop.stop_requested())
            co_return;
        m_editMenu->aimAt(nullptr, {});
        m_open.reset();
    }

    const auto resolve = [this](const Kubeconfig &kubeconfig) {
        return ContextConfig::resolve(kubeconfig, m_place.context);
    };
    const Result<ContextConfig> config = m_workspace.kubeconfig().current().and_then(resolve);
    m_connection = config.transform([](const ContextConfig &) {});
    if (config) {
        openSession(*config);
        identify(mayUnlock, m_open->scope.token());
    } else {
        explainNoContext(config.error());
    }
    fillContexts();
    fillInForContext();
}

void MainWindow::openSession(const ContextConfig &config)
{
    m_place.context = config.name;
    m_open = std::make_unique<OpenContext>();
    m_open->session = m_workspace.openSession(config);
    Session &session = *m_open->session;
    Authenticator &authenticator = session.cluster().client().authenticator();
    m_open->bar = std::make_unique<SessionBar>(session, m_workspace, m_place.namespaceName);
    m_open->signIn = std::make_unique<SignInBanner>(session.cluster(), centralWidget());
    m_open->pages = std::make_unique<PageStack>(session, m_workspace, m_repository);
    PageStack *pages = m_open->pages.get();
    m_topBar->addWidget(m_open->bar.get(), 1);
    m_column->addWidget(pages, 1);

    // The pages are the context of these, so that none fires once the session has begun to go.
    const auto refresh = [this] { refreshStatus(); };
    for (const Reconciler *reconciler : session.reconcilers()) {
        connect(reconciler, &Reconciler::statusChanged, pages, refresh);
        connect(&session.automaticMode(*reconciler), &AutomaticMode::changed, pages, refresh);
    }
    connect(&session.gate(), &WriteGate::lockChanged, pages, refresh);
    connect(&authenticator, &Authenticator::stateChanged, pages, refresh);
    connect(&session.cluster(), &Cluster::identified, pages, refresh);
    connect(&session.cluster(), &Cluster::identityChanged, pages,
            [this] { warn(tr("The credentials now belong to another user, so the cluster is locked.")); });
    connect(pages, &PageStack::moved, pages, [this, pages] {
        m_editMenu->aimAt(this->session(), pages->current()->shown());
        m_place.view = pages->current()->objectName();
        refreshStatus();
    });
    connect(pages, &PageStack::repositoryRequested, m_fileMenu, &FileMenu::askForRepository);
    connect(pages, &PageStack::panelResized, pages,
            [this, pages](int width) { pages->setPanelWidth(m_panelWidth = width); });
    NamespacePicker *picker = m_open->bar->namespacePicker();
    connect(pages, &PageStack::allNamespacesRequested, picker, &NamespacePicker::chooseAll);
    connect(picker, &NamespacePicker::chosenChanged, pages, [this, picker, pages] {
        m_place.namespaceName = picker->chosen();
        pages->setNamespace(m_place.namespaceName);
    });
    connect(m_open->bar->lockButton(), &LockButton::settingsFailed, this,
            [this](const Error &error) { warn(error.text()); });

    m_goMenu->follow(*pages);
    addSettingsActions();
    pages->setPanelWidth(m_panelWidth);
    pages->setNamespace(m_place.namespaceName);
    pages->showPage(m_place.view);
    pages->setFocus();
}

Task<> MainWindow::identify(bool mayUnlock, StopToken stop)
{
    Session &session = *m_open->session;
    Cluster &cluster = session.cluster();
    do {
        const Result<> identified = co_await cluster.identify(stop);
        if (stop.stop_requested())
            co_return;
        m_connection = identified;
        m_open->hasTriedToIdentify = true;
        if (!identified) {
            Scope pause(stop);
            pause.stopOn(&cluster.client(), &Client::retryRequested);
            co_await sleepFor(Clock::system(), 5s, pause.token());
        }
    } while (!stop.stop_requested() && !m_connection);
    if (stop.stop_requested())
        co_return;
    // While a file is unreadable, this may be another file's context of the same name.
    const bool isCertain = m_workspace.kubeconfig().current().value_or(Kubeconfig()).faults.isEmpty();
    if (mayUnlock && isCertain && m_workspace.staysUnlocked(cluster, {}))
        session.gate().setLocked(false);
    refreshStatus();
}

/// The window stays on its context whatever becomes current. Renewed credentials are taken over in place; anything
/// that may be another server or another user opens the context afresh, locked.
Task<> MainWindow::followKubeconfig(StopToken stop)
{
    if (!m_open || !m_open->pages->isEnabled() || m_open->session->cluster().identity().isEmpty()) {
        co_await replaceSession(true, stop);
        co_return;
    }
    fillContexts();
    const auto resolve = [this](const Kubeconfig &kubeconfig) {
        return ContextConfig::resolve(kubeconfig, m_place.context);
    };
    const Result<ContextConfig> config = m_workspace.kubeconfig().current().and_then(resolve);
    if (!config) {
        warn(tr("The kubeconfig has changed, and this window keeps what it had. %1").arg(config.error().message));
        co_return;
    }
    const bool adopted = co_await m_open->session->cluster().adopt(*config, stop);
    if (adopted || stop.stop_requested())
        co_return;
    m_open->session->gate().setLocked(true);
    warn(tr("The server or the identity of %1 has changed in the kubeconfig, so it was opened again, locked.")
             .arg(config->name));
    co_await replaceSession(false, stop);
}

Task<> MainWindow::standDownAndClose(StopToken stop)
{
    if (m_open)
        co_await m_open->session->standDown(stop);
    m_mayClose = !stop.stop_requested();
    if (m_mayClose)
        QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
}

void MainWindow::fillInForContext()
{
    const bool hasRepository = m_repository.isOpening() || !m_repository.folder().isEmpty() || !m_repository.outcome();
    if (m_open) {
        m_loneCheckout.reset();
    } else if (hasRepository && !m_loneCheckout) {
        m_loneCheckout = std::make_unique<CheckoutPage>(m_repository, nullptr);
        m_loneCheckout->setNamespace(m_place.namespaceName);
        m_column->addWidget(m_loneCheckout.get(), 1);
        connect(m_loneCheckout.get(), &CheckoutPage::openRequested, m_fileMenu, &FileMenu::askForRepository);
        new QShortcut(QKeySequence::Find, m_loneCheckout.get(), m_loneCheckout.get(), &Page::focusFilter);
    }
    m_notice->setHidden(m_open || m_loneCheckout);
    refreshStatus();
}

void MainWindow::refreshStatus()
{
    setWindowTitle(m_open ? tr("%1 – Pilothouse").arg(oneLine(m_place.context)) : tr("Pilothouse"));
    m_mode->setText(m_open ? modeSummary(*session(), session()->reconciler(m_place.view)) : QString());
    if (m_loneCheckout && !m_connection)
        m_mode->setText(tr("No cluster · %1").arg(oneLine(m_connection.error().message)));
    if (m_open)
        m_open->bar->refresh();
}

} // namespace Pilothouse
