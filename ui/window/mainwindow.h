#pragma once

#include "ui/checkout/repository.h"
#include "ui/window/workspace.h"

#include <QMainWindow>

class QBoxLayout;
class QFrame;

namespace Pilothouse {

class Banner;
class CheckoutPage;
class ContextPicker;
class EditMenu;
class FileMenu;
class GoMenu;
class Label;
class NoticeScreen;
class Notifier;
class PageStack;
class SessionBar;
class SignInBanner;
class ViewMenu;

/// The window: one context at a time, with its pages.
class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    struct Start
    {
        QString context = {}; ///< Empty for the kubeconfig's current context.
        QString namespaceName = {};
        QString view = {};
        Flux::Target repository = {}; ///< With no entry, none is opened.
        QString base = {};
    };

    MainWindow(Workspace &workspace, Start start);
    ~MainWindow() override;
    Q_DISABLE_COPY_MOVE(MainWindow)

    /// Null while no context is open.
    [[nodiscard]] Session *session() const { return m_open ? m_open->session.get() : nullptr; }
    [[nodiscard]] const Start &place() const { return m_place; }
    [[nodiscard]] int panelWidth() const { return m_panelWidth; }
    [[nodiscard]] const Repository &repository() const { return m_repository; }
    /// Whether the page in view has loaded and decided every row, or has given up.
    [[nodiscard]] bool isSettled() const;
    /// Why the window lacks the repository or the cluster that it is meant to show, if it does.
    [[nodiscard]] Result<> outcome() const;
    /// Shown above the pages until it is dismissed.
    void warn(const QString &text);

signals:
    void windowRequested(const QString &context);
    void closed();

protected:
    void closeEvent(QCloseEvent *event) override;

private:
    /// The members go in reverse order: coroutines, then widgets, then the session that they all refer to.
    struct OpenContext
    {
        std::unique_ptr<Session> session;
        std::unique_ptr<SessionBar> bar;
        std::unique_ptr<SignInBanner> signIn;
        std::unique_ptr<PageStack> pages;
        std::unique_ptr<Notifier> notifier;
        bool hasTriedToIdentify = false;
        Scope scope;
    };

    void makeMenus();
    void makeWidgets();
    void addSettingsActions();
    void openPalette();
    void applyPreferences();
    void explainNoContext(const Error &error);
    void fillContexts();
    void switchTo(const QString &context, bool mayUnlock = true);
    Task<> replaceSession(bool mayUnlock, StopToken stop);
    void openSession(const ContextConfig &config);
    Task<> identify(bool mayUnlock, StopToken stop);
    Task<> followKubeconfig(StopToken stop);
    Task<> standDownAndClose(StopToken stop);
    void refreshStatus();
    /// With no context, an open repository has the window to itself.
    void fillInForContext();
    [[nodiscard]] bool showsCheckout() const;

    Workspace &m_workspace;
    Start m_place; ///< Where the user is, kept across contexts.
    Repository m_repository;
    Result<> m_connection;
    bool m_mayClose = false;
    int m_panelWidth;
    FileMenu *m_fileMenu;
    EditMenu *m_editMenu;
    ViewMenu *m_viewMenu;
    GoMenu *m_goMenu;
    QMenu *m_settingsMenu = nullptr;
    QFrame *m_stripe = nullptr;
    ContextPicker *m_contexts = nullptr;
    QBoxLayout *m_topBar = nullptr;
    QBoxLayout *m_column = nullptr;
    Banner *m_warning = nullptr;
    NoticeScreen *m_notice = nullptr;
    Label *m_mode = nullptr;
    std::unique_ptr<CheckoutPage> m_loneCheckout;
    std::unique_ptr<OpenContext> m_open;
    std::unique_ptr<Scope> m_transition; ///< Switching, following the kubeconfig or closing; the latest one wins.
};

} // namespace Pilothouse
