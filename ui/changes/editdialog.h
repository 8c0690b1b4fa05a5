#pragma once

#include "ui/changes/changedialog.h"

namespace Pilothouse {

/// An object's YAML to edit, beside the plan that this comes to.
class EditDialog : public ChangeDialog
{
    Q_OBJECT

public:
    EditDialog(QWidget *parent, Session &session, const ObjectId &id);

private:
    Task<> offerText(Session *session, ObjectId id, StopToken stop);

    Scope m_scope;
};

} // namespace Pilothouse
