#pragma once

#include "core/changes/everyday.h"
#include "core/session/session.h"

#include <QMenu>

namespace Pilothouse {

/// What can be done by hand to one object. Each entry only opens a plan, a question or a shell.
class ObjectMenu : public QMenu
{
    Q_OBJECT

public:
    /// \a owner gets the windows that it opens.
    ObjectMenu(Session &session, QWidget *owner);

    /// It is left empty for what the cluster does not have.
    void aimAt(const ObjectId &id);
    /// Takes the entry that has that single key. False if none has.
    bool takeKey(int key);

private:
    QAction *add(const QString &label, Qt::Key key, const std::function<void()> &open);
    void addChange(const QString &verb, const std::function<Changes::Change()> &makeChange);
    void addReaching();
    void addChanges(const QStringList &verbs);

    Session &m_session;
    ObjectId m_id;
};

} // namespace Pilothouse
