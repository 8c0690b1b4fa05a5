#pragma once

#include "core/base/async.h"
#include "core/objects/fieldaddress.h"
#include "core/objects/object.h"
#include "ui/widgets/documentview.h"

namespace Pilothouse {

class Repository;
class Session;

/// Says which lines set the field that was clicked in the YAML above it. It is hidden until there is one.
class BlamePane : public DocumentView
{
    Q_OBJECT

public:
    /// With a \a session the objects are the cluster's, and it also says who has written the field there.
    BlamePane(Repository &repository, Session *session);

    void present(const ObjectId &id, const FieldAddress &field);
    void dismiss();

private:
    Task<> load(ObjectId id, FieldAddress field, StopToken stop);

    Repository &m_repository;
    Session *m_session;
    std::unique_ptr<Scope> m_load;
};

} // namespace Pilothouse
