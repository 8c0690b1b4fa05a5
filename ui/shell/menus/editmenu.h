#pragma once

#include "core/session/session.h"

#include <QMenu>

namespace Pilothouse {

/// Copies the selected object.
class EditMenu : public QMenu
{
    Q_OBJECT

public:
    explicit EditMenu(QWidget *window);

    /// \a session may be null, and \a id have no name. Call it before the last session goes.
    void aimAt(Session *session, const ObjectId &id);

signals:
    /// What was copied, or why nothing was.
    void reported(const QString &text);

private:
    Task<> copyYaml(ObjectId id, StopToken stop);
    void copyCommand();

    Session *m_session = nullptr;
    ObjectId m_id;
    std::unique_ptr<Scope> m_fetch;
};

} // namespace Pilothouse
