#pragma once

#include "core/session/clusterconnection.h"
#include "ui/page/pagecatalog.h"

#include <QMainWindow>

class QBoxLayout;
class QFrame;

namespace Pilothouse {

class Banner;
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

/// The window: one context at a time, with the pages of a catalog.
class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    /// Where the user is.
    struct Place
    {
        QString context = {}; ///< Empty for the kubeconfig's current context.
        QString namespaceName = {};
        QString view = {};
    };

    MainWindow(Workspace &workspace, std::unique_ptr<PageCatalog> catalog, const Place &start);
    ~MainWindow() override;
    Q_DISABLE_COPY_MOVE(MainWindow)

    /// Null while no context is open.
    [[nodiscard]] Session *session() const { return m_connection.session(); }
    [[nodiscard]] Place place() const { return {m_connection.context(), m_namespace, m_view}; }
    [[nodiscard]] int panelWidth() const { return m_panelWidth; }
    /// Whether the page in view has loaded and decided every row, or has given up.
    [[nodiscard]] bool isSettled() const;
    /// Why the window lacks what it is meant to show, if it does.
    [[nodiscard]] Result<> outcome() const;
    /// Shown above the pages until it is dismissed.
    void warn(const QString &text);

signals:
    void windowRequested(const QString &context);
    void closed();

protected:
    void closeEvent(QCloseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    /// They refer to the session, and so go before it.
    struct SessionWidgets
    {
        std::unique_ptr<SessionBar> bar;
        std::unique_ptr<SignInBanner> signIn;
        std::unique_ptr<PageStack> pages;
        std::unique_ptr<Notifier> notifier;
    };

    /// Null if there is only a notice.
    [[nodiscard]] const Page *pageInView() const;
    void report(const Error &error);
    void makeWidgets();
    void makeMenus();
    void followConnection();
    void followCatalog();
    void showSession(Session &session);
    void dropSession();
    void addSettingsAction(const EmbeddedController &controller);
    void openPalette();
    void applyPreferences();
    void explainNoContext(const Error &error);
    void fillContexts();
    void fillInForContext();
    void refreshStatus();

    Workspace &m_workspace;
    std::unique_ptr<PageCatalog> m_catalog;
    ClusterConnection m_connection;
    QString m_namespace;
    QString m_view;
    int m_panelWidth;
    bool m_mayClose = false;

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
    std::unique_ptr<Page> m_pageWithoutCluster;
    std::unique_ptr<SessionWidgets> m_open;
};

} // namespace Pilothouse
