#pragma once

#include "core/session/session.h"

#include <QWidget>

class QCheckBox;
class QComboBox;

namespace Pilothouse {

class DocumentView;

/// The end of a pod's log, of this run or the last. It is read only while it is in view.
class LogsView : public QWidget
{
    Q_OBJECT

public:
    explicit LogsView(Session &session);

    void present(const ObjectId &pod);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void reload();
    Task<> load(StopToken stop);

    Session &m_session;
    ObjectId m_pod;
    QComboBox *m_container;
    QCheckBox *m_previous;
    DocumentView *m_text;
    std::unique_ptr<Scope> m_load;
};

} // namespace Pilothouse
