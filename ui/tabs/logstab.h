#pragma once

#include "core/containers/logstream.h"
#include "core/session/session.h"
#include "ui/tabs/objecttab.h"

class QComboBox;
class QPushButton;

namespace Pilothouse {

class Label;
class LogText;

/// The live logs of a pod, a workload, a Service or a release.
class LogsTab : public ObjectTab
{
    Q_OBJECT

public:
    explicit LogsTab(Session &session);

    [[nodiscard]] bool suits(const ObjectId &id) const override { return PodSet::isDefinedFor(id.type); }
    void objectChanged() override {}

protected:
    void clear() override;
    Task<> load(StopToken stop) override;

private:
    QLayout *makeControls();
    void showStatus(const LogStream &stream);
    void showPause();
    void askWhereToSave();

    Session &m_session;
    QComboBox *m_container;
    LogText *m_text;
    Label *m_caveat;
    QPushButton *m_previous = nullptr;
    QPushButton *m_pause = nullptr;
};

} // namespace Pilothouse
