#pragma once

#include "ui/page/embeddedcontroller.h"
#include "ui/page/page.h"

class QMenu;

namespace Pilothouse {

/// All that the shell knows of a page until it is first shown.
struct PageDescription
{
    using Factory = std::function<std::unique_ptr<Page>()>;

    /// With the controller's name, title and count of failures.
    static PageDescription of(const EmbeddedController &controller, Factory make);

    QString name; ///< As --view takes it.
    QString title;
    Factory make;
    /// For the sidebar. No value while the number is not known.
    std::function<std::optional<int>(const QString &namespaceName)> countFailures = {};
    std::optional<EmbeddedController> controller = {}; ///< Gets an entry in the Settings menu.
    bool showsAnyKind = false; ///< Its sections are kinds.
};

/// The pages of one window. The application implements it, so that the shell names no controller.
class PageCatalog : public QObject
{
    Q_OBJECT

public:
    /// Adds the controllers to a new session, and describes its pages in the order of the sidebar. The first one is
    /// the default.
    virtual std::vector<PageDescription> install(Session &session) = 0;
    /// The page that has the window to itself while no context is open, if there is one now.
    virtual std::optional<PageDescription> pageWithoutCluster() = 0;
    /// The window opens on this page.
    virtual void startOn(const QString &name) = 0;
    virtual void addFileActions(QMenu &menu) = 0;

signals:
    /// A count of failures, or pageWithoutCluster(), may be different.
    void changed();
    void pageRequested(const QString &name);
    void windowRequested(const QString &context);
    void failed(const Pilothouse::Error &error);
};

} // namespace Pilothouse
