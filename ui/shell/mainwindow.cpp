#include "ui/shell/mainwindow.h"

#include "core/base/text.h"
#include "ui/page/settingsdialog.h"
#include "ui/shell/menus/editmenu.h"
#include "ui/shell/menus/filemenu.h"
#include "ui/shell/menus/gomenu.h"
#include "ui/shell/menus/helpmenu.h"
#include "ui/shell/menus/viewmenu.h"
#include "ui/shell/navigation/pagestack.h"
#include "ui/shell/navigation/paletteentries.h"
#include "ui/shell/navigation/singlekeys.h"
#include "ui/shell/notifier.h"
#include "ui/shell/topbar/contextcolor.h"
#include "ui/shell/topbar/contextpicker.h"
#include "ui/shell/topbar/namespacepicker.h"
#include "ui/shell/topbar/sessionbar.h"
#include "ui/shell/topbar/signinbanner.h"
#include "ui/shell/topbar/statustext.h"
#include "ui/theme/theme.h"
#include "ui/widgets/keys.h"
#include "ui/widgets/lockbutton.h"
#include "ui/widgets/noticescreen.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QGuiApplication>
#include <QMenuBar>
#include <QShortcut>
#include <QStatusBar>
#include <QStyleHints>

namespace Pilothouse {

MainWindow::MainWindow(Workspace &workspace, std::unique_ptr<PageCatalog> catalog, const Place &start)
    : m_workspace(workspace)
    , m_catalog(std::move(catalog))
    , m_connection(workspace)
    , m_namespace(start.namespaceName)
    , m_view(start.view)
    , m_panelWidth(workspace.preferences().panelWidth)
    , m_fileMenu(new FileMenu(*m_catalog, workspace, this))
    , m_editMenu(new EditMenu(this))
    , m_viewMenu(new ViewMenu(workspace, this))
    , m_goMenu(new GoMenu(this))
{
    const auto applyTheme = [this] { Theme::apply(m_workspace.settings().appearance); };
    applyTheme();
    connect(QGuiApplication::styleHints(), &QStyleHints::colorSchemeChanged, this, applyTheme);
    setWindowIcon(QIcon(u":/icons/pilothouse.svg"_s));
    resize(1440, 860);
    makeWidgets(); // After the theme, or they would keep the font that they were made with.
    makeMenus();
    followConnection();
    followCatalog();

    m_connection.open(start.context);
    m_catalog->startOn(m_view);
}

MainWindow::~MainWindow()
{
    dropSession();
}

bool MainWindow::isSettled() const
{
    const Page *page = pageInView();
    return !page || (page->isSettled() && (m_connection.hasTriedToSignIn() || !page->needsCluster()));
}

Result<> MainWindow::outcome() const
{
    const Page *page = pageInView();
    return page && !page->needsCluster() ? page->outcome() : m_connection.outcome();
}

void MainWindow::warn(const QString &text)
{
    m_warning->present(text);
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    if (!m_mayClose)
        m_connection.standDown();
    event->setAccepted(m_mayClose);
    if (m_mayClose)
        emit closed();
}

const Page *MainWindow::pageInView() const
{
    return m_open ? m_open->pages->current() : m_pageWithoutCluster.get();
}

void MainWindow::report(const Error &error)
{
    warn(error.text());
}

void MainWindow::followConnection()
{
    connect(m_contexts, &ContextPicker::picked, this, [this](const QString &chosen) {
        if (chosen != m_connection.context() || !m_open)
            m_connection.open(chosen);
    });
    connect(m_notice, &NoticeScreen::actionClicked, this, [this] {
        if (const Result<> &outcome = m_connection.outcome(); !outcome && outcome.error().reason == noKubeconfig)
            m_fileMenu->askForKubeconfig();
        m_workspace.kubeconfig().reload();
        m_connection.open(m_connection.context());
    });

    connect(&m_connection, &ClusterConnection::opened, this, [this] {
        if (session())
            showSession(*session());
        else
            explainNoContext(m_connection.outcome().error());
        fillContexts();
        fillInForContext();
    });
    connect(&m_connection, &ClusterConnection::leaving, this, [this] {
        // The picker already names the next context, so the old one must take no more clicks.
        m_open->pages->setEnabled(false);
        m_open->bar->setEnabled(false);
    });
    connect(&m_connection, &ClusterConnection::closing, this, &MainWindow::dropSession);
    connect(&m_connection, &ClusterConnection::stoodDown, this, [this] {
        m_mayClose = true;
        QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
    });
    connect(&m_connection, &ClusterConnection::kubeconfigChanged, this, &MainWindow::fillContexts);
    connect(&m_connection, &ClusterConnection::warned, this, &MainWindow::warn);
}

void MainWindow::followCatalog()
{
    connect(m_catalog.get(), &PageCatalog::failed, this, &MainWindow::report);
    connect(m_catalog.get(), &PageCatalog::windowRequested, this, &MainWindow::windowRequested);
    connect(m_catalog.get(), &PageCatalog::changed, this, &MainWindow::fillInForContext);
    connect(m_catalog.get(), &PageCatalog::pageRequested, this, [this](const QString &name) {
        m_view = name;
        if (m_open)
            m_open->pages->showPage(name);
    });
}

void MainWindow::makeMenus()
{
    for (QMenu *menu : QList<QMenu *>{m_fileMenu, m_editMenu, m_viewMenu, m_goMenu})
        menuBar()->addMenu(menu);
    m_settingsMenu = menuBar()->addMenu(tr("&Settings"));
    auto *helpMenu = new HelpMenu(m_workspace.logFile(), this);
    menuBar()->addMenu(helpMenu);

    connect(m_fileMenu, &FileMenu::failed, this, &MainWindow::report);
    connect(m_viewMenu, &ViewMenu::failed, this, &MainWindow::report);
    connect(helpMenu, &HelpMenu::failed, this, &MainWindow::report);
    connect(m_viewMenu, &ViewMenu::preferencesChanged, this, &MainWindow::applyPreferences);
    connect(m_editMenu, &EditMenu::reported, this,
            [this](const QString &text) { statusBar()->showMessage(oneLine(text), 6000); });
    connect(m_goMenu, &GoMenu::searchRequested, this, &MainWindow::openPalette);
    connect(m_goMenu, &GoMenu::contextRequested, m_contexts, &ContextPicker::picked);
    connect(m_goMenu, &GoMenu::windowRequested, this, &MainWindow::windowRequested);
}

void MainWindow::addSettingsAction(const EmbeddedController &controller)
{
    PageStack *pages = m_open->pages.get();
    auto *action = new QAction(controller.reconciler.info().title + u'…', pages);
    m_settingsMenu->addAction(action);
    connect(action, &QAction::triggered, pages, [this, pages, controller] {
        auto *dialog = new SettingsDialog(pages, controller);
        const auto reopen = [this] { m_connection.open(m_connection.context()); };
        // Queued, since the dialog goes with the context.
        if (!controller.reconfigure)
            connect(dialog, &QDialog::accepted, this, reopen, Qt::QueuedConnection);
        dialog->open();
    });
}

void MainWindow::openPalette()
{
    auto *palette = new Palette(m_open ? m_open->pages.get() : centralWidget());
    const QList<Palette::Entry> fixed = entriesOf(*menuBar()) + buttonsIn(*this);
    if (m_open)
        offerCluster(*palette, *session(), *m_open->pages, fixed);
    else
        palette->setEntries(fixed);
    palette->show();
}

void MainWindow::keyPressEvent(QKeyEvent *event)
{
    if (!pressFocusedButton(*event) && !(isSingleKey(*event) && takeSingleKey(*this, event->key())))
        QMainWindow::keyPressEvent(event);
}

void MainWindow::applyPreferences()
{
    const Preferences &preferences = m_workspace.preferences();
    const QString &chosen = m_connection.context();
    const QString context = m_open ? chosen : QString();
    m_viewMenu->setContext(context);
    m_stripe->setStyleSheet(m_open ? u"background: "_s + colorNamed(colorNameOf(context, preferences)).name()
                                   : QString());
    if (m_open && preferences.notifies != (m_open->notifier != nullptr))
        m_open->notifier = preferences.notifies ? std::make_unique<Notifier>(*session()) : nullptr;
    const Kubeconfig kubeconfig = m_workspace.kubeconfig().current().value_or(Kubeconfig());
    m_contexts->present(kubeconfig, m_open || kubeconfig.contexts.contains(chosen) ? chosen : QString(), preferences);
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

void MainWindow::showSession(Session &session)
{
    m_open = std::make_unique<SessionWidgets>();
    m_open->bar = std::make_unique<SessionBar>(session, m_workspace, m_namespace);
    m_open->signIn = std::make_unique<SignInBanner>(session.cluster(), centralWidget());
    m_open->pages = std::make_unique<PageStack>(session, m_catalog->install(session));
    PageStack *pages = m_open->pages.get();
    m_topBar->addWidget(m_open->bar.get(), 1);
    m_column->addWidget(pages, 1);

    // The pages are the context of these, so that none fires once the session has begun to go.
    connect(&session, &Session::statusChanged, pages, [this] { refreshStatus(); });
    connect(m_catalog.get(), &PageCatalog::changed, pages, &PageStack::countFailures);
    connect(pages, &PageStack::moved, pages, [this, &session, pages] {
        m_editMenu->aimAt(&session, pages->current()->shown());
        m_view = pages->current()->view();
        refreshStatus();
    });
    connect(pages, &PageStack::panelResized, pages, [this, pages](int width) {
        m_panelWidth = width;
        pages->setPanelWidth(width);
    });
    NamespacePicker *picker = m_open->bar->namespacePicker();
    connect(pages, &PageStack::allNamespacesRequested, picker, &NamespacePicker::chooseAll);
    connect(picker, &NamespacePicker::chosenChanged, pages, [this, picker, pages] {
        m_namespace = picker->chosen();
        pages->setNamespace(m_namespace);
    });
    connect(m_open->bar->lockButton(), &LockButton::settingsFailed, this, &MainWindow::report);

    m_goMenu->follow(*pages);
    for (const PageDescription &description : pages->descriptions()) {
        if (description.controller)
            addSettingsAction(*description.controller);
    }
    pages->setPanelWidth(m_panelWidth);
    pages->setNamespace(m_namespace);
    pages->showPage(m_view);
    pages->setFocus();
}

void MainWindow::dropSession()
{
    m_editMenu->aimAt(nullptr, {});
    m_open.reset();
}

void MainWindow::fillInForContext()
{
    if (m_open) {
        m_pageWithoutCluster.reset();
    } else if (const auto description = m_catalog->pageWithoutCluster(); description && !m_pageWithoutCluster) {
        m_pageWithoutCluster = description->make();
        Page *page = m_pageWithoutCluster.get();
        page->setNamespace(m_namespace);
        m_column->addWidget(page, 1);
        new QShortcut(QKeySequence::Find, page, page, &Page::focusFilter);
    }
    m_notice->setHidden(pageInView() != nullptr);
    refreshStatus();
}

void MainWindow::refreshStatus()
{
    setWindowTitle(m_open ? tr("%1 – Pilothouse").arg(oneLine(m_connection.context())) : tr("Pilothouse"));
    m_mode->setText(m_open ? modeSummary(*session(), session()->reconciler(m_view)) : QString());
    if (m_pageWithoutCluster && !m_connection.outcome())
        m_mode->setText(tr("No cluster · %1").arg(oneLine(m_connection.outcome().error().message)));
    if (m_open)
        m_open->bar->refresh();
}

} // namespace Pilothouse
