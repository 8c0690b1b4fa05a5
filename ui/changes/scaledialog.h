#pragma once

#include "ui/changes/changedialog.h"

namespace Pilothouse {

/// A change of the number of replicas.
class ScaleDialog : public ChangeDialog
{
    Q_OBJECT

public:
    ScaleDialog(QWidget *parent, Session &session, const ObjectId &id);

private:
    Task<> offerReplicas(Session *session, ObjectId id, StopToken stop);

    Scope m_scope;
};

} // namespace Pilothouse
