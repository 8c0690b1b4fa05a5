#include "ui/pages/pods/consullock.h"

#include "controllers/pods/mesh/entry.h"
#include "core/session/workspace.h"
#include "ui/theme/label.h"
#include "ui/widgets/confirmation.h"

#include <QCheckBox>

namespace Pilothouse {

using Consul::consulDestination;

ConsulLock::ConsulLock(Session &session, Workspace &workspace)
    : m_session(session)
    , m_workspace(workspace)
{
    setObjectName(u"consulLock"_s);
    connect(this, &QPushButton::clicked, this, [this] {
        if (m_session.gate().isLocked(consulDestination)) {
            askToUnlock();
        } else {
            remember(false);
            m_session.gate().setLocked(true, consulDestination);
        }
    });
    connect(&session.gate(), &WriteGate::lockChanged, this, &ConsulLock::refresh);
}

void ConsulLock::setUrl(const QString &url)
{
    m_url = url;
    setVisible(!url.isEmpty());
    refresh();
}

void ConsulLock::askToUnlock()
{
    const QString question =
        tr("Unlock the Consul at %1?\n\nPilothouse will be able to register and remove the pods of %2 "
           "there, until this window closes.")
            .arg(m_url, m_session.cluster().config().name);
    auto *box = new Confirmation(this, question, tr("Unlock"));
    box->setCheckBox(new QCheckBox(tr("Unlock it whenever this cluster is unlocked")));
    connect(box, &Confirmation::confirmed, this, [this, box] {
        m_session.gate().setLocked(false, consulDestination);
        remember(box->checkBox()->isChecked());
    });
    box->open();
}

void ConsulLock::remember(bool staysUnlocked)
{
    if (m_workspace.staysUnlocked(m_session.cluster(), m_url) == staysUnlocked)
        return;
    if (const Result<> saved = m_workspace.setStaysUnlocked(m_session.cluster(), m_url, staysUnlocked); !saved)
        emit settingsFailed(saved.error());
}

void ConsulLock::refresh()
{
    WriteGate &gate = m_session.gate();
    const bool clusterWasUnlocked = std::exchange(m_wasClusterLocked, gate.isLocked()) && !gate.isLocked();
    if (clusterWasUnlocked && !m_url.isEmpty() && m_workspace.staysUnlocked(m_session.cluster(), m_url))
        gate.setLocked(false, consulDestination);

    const bool isLocked = gate.isLocked(consulDestination);
    setText(isLocked ? tr("Consul locked") : tr("Consul unlocked"));
    setIcon(QIcon(isLocked ? u":/icons/locked.svg"_s : u":/icons/unlocked.svg"_s));
    setStyleProperty(this, "unlocked", !isLocked);
}

} // namespace Pilothouse
