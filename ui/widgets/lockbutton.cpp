#include "ui/widgets/lockbutton.h"

#include "ui/theme/label.h"
#include "ui/widgets/confirmation.h"

#include <QCheckBox>

namespace Pilothouse {

LockButton::LockButton(Session &session, Workspace &workspace)
    : m_session(session)
    , m_workspace(workspace)
{
    setObjectName(u"lock"_s);
    connect(this, &QPushButton::clicked, this, [this] {
        if (m_session.gate().isLocked())
            askToUnlock();
        else
            lock();
    });
    connect(&session.gate(), &WriteGate::lockChanged, this, &LockButton::refresh);
    connect(&session.cluster(), &Cluster::identified, this, &LockButton::refresh);
    refresh();
}

void LockButton::askToUnlock()
{
    const Cluster &cluster = m_session.cluster();
    const QString question = tr("Unlock %1?\n\nPilothouse will be able to write to %2 as %3, until this window closes. "
                                "It writes only when you click, or turn automatic mode on.")
                                 .arg(cluster.config().name, cluster.config().server.toString(), cluster.identity());
    auto *box = new Confirmation(this, question, tr("Unlock"));
    box->setCheckBox(new QCheckBox(tr("Always unlock this server for this identity")));
    connect(box, &Confirmation::confirmed, this, [this, box] {
        m_session.gate().setLocked(false);
        remember(box->checkBox()->isChecked());
    });
    box->open();
}

void LockButton::lock()
{
    m_session.gate().setAllLocked(true);
    remember(false);
}

void LockButton::remember(bool staysUnlocked)
{
    if (m_workspace.staysUnlocked(m_session.cluster(), {}) == staysUnlocked)
        return;
    if (const Result<> saved = m_workspace.setStaysUnlocked(m_session.cluster(), {}, staysUnlocked); !saved)
        emit settingsFailed(saved.error());
}

void LockButton::giveUpShortcut()
{
    m_keys = {};
    refresh();
}

void LockButton::refresh()
{
    const bool isLocked = m_session.gate().isLocked();
    const QString locked = m_session.gate().isAllLocked() ? tr("Locked") : tr("Cluster locked");
    setText(isLocked ? locked : tr("Unlocked"));
    setIcon(QIcon(isLocked ? u":/icons/locked.svg"_s : u":/icons/unlocked.svg"_s));
    setShortcut(m_keys); // setText() clears it.
    const QString keys = m_keys.isEmpty() ? QString() : u" (%1)"_s.arg(m_keys.toString(QKeySequence::NativeText));
    setToolTip((isLocked ? tr("Nothing can be written to the cluster. Click to unlock%1.") : tr("Click to lock%1."))
                   .arg(keys));
    setStyleProperty(this, "unlocked", !isLocked);
    setEnabled(!m_session.cluster().identity().isEmpty());
}

} // namespace Pilothouse
