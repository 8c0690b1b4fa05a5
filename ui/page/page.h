#pragma once

#include "core/base/result.h"
#include "core/objects/object.h"

#include <QFrame>

class QHBoxLayout;
class QLineEdit;
class QSplitter;
class QVBoxLayout;

namespace Pilothouse {

/// One entry of the sidebar: a header with a title and a filter, above the page's own content.
class Page : public QFrame
{
    Q_OBJECT

public:
    Page(const QString &name, const QString &title);

    /// Called each time the page comes into view. A page reads nothing before that.
    virtual void activate() = 0;
    /// Whether it has finished loading, well or badly, and drawn the result.
    [[nodiscard]] virtual bool isSettled() const = 0;
    /// Empty for all namespaces.
    virtual void setNamespace(const QString &name) = 0;

    /// What follows the slash in a view such as "resources/pods". Most pages have no sections.
    virtual void showSection(const QString & /*name*/) {}
    [[nodiscard]] virtual QString section() const { return {}; }
    /// As --view takes it.
    [[nodiscard]] QString view() const { return section().isEmpty() ? objectName() : objectName() + u'/' + section(); }

    /// A page that lists no objects does nothing.
    virtual void select(const ObjectId & /*id*/) {}
    /// With no name if nothing is selected.
    [[nodiscard]] virtual ObjectId shown() const { return {}; }
    /// A page that needs none is complete while the cluster cannot be reached, and has an outcome() of its own.
    [[nodiscard]] virtual bool needsCluster() const { return true; }
    /// Why it lacks what it is meant to show, if it does.
    [[nodiscard]] virtual Result<> outcome() const { return {}; }

    void focusFilter();
    void setPanelWidth(int width);

signals:
    /// By Escape, which has cleared it.
    void filterLeft();
    void selected(const Pilothouse::ObjectId &id);
    /// The user wants to see that object on its controller's page.
    void ownPageRequested(const Pilothouse::ObjectId &id);
    /// Likewise, but on whichever page says most of it.
    void objectRequested(const Pilothouse::ObjectId &id);
    /// By the user.
    void panelResized(int width);

protected:
    /// Puts \a panel beside \a content. A page has one such pair at most.
    QSplitter *makeSides(QWidget *content, QWidget *panel, QWidget *parent = nullptr);
    QWidget *addButton(const QString &name, const QString &label, std::function<void()> onClicked);
    /// Adds a button to the header that stays down.
    QWidget *addToggle(const QString &name, const QString &label, std::function<void(bool)> onToggled);
    /// Adds buttons to the header of which one is down, at first the first.
    QWidgetList addChoice(const QStringList &labels, std::function<void(int)> onChosen);
    [[nodiscard]] QLineEdit *filter() const { return m_filter; }
    [[nodiscard]] QHBoxLayout *header() const { return m_header; }
    [[nodiscard]] QVBoxLayout *body() const { return m_body; }

private:
    QLineEdit *m_filter;
    QHBoxLayout *m_header;
    QVBoxLayout *m_body;
    QSplitter *m_sides = nullptr;
};

} // namespace Pilothouse
