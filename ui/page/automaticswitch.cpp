#include "ui/page/automaticswitch.h"

#include "ui/page/automaticpreview.h"
#include "ui/page/namespacechoice.h"

namespace Pilothouse {

AutomaticSwitch::AutomaticSwitch(Session &session, Reconciler &reconciler)
    : m_session(session)
    , m_reconciler(reconciler)
    , m_mode(session.automaticMode(reconciler))
{
    setObjectName(u"automatic"_s);
    setCheckable(true);
    connect(&m_mode, &AutomaticMode::changed, this, &AutomaticSwitch::refresh);
    connect(&session.gate(), &WriteGate::lockChanged, this, &AutomaticSwitch::refresh);
    refresh();
}

void AutomaticSwitch::nextCheckState()
{
    if (isChecked()) {
        m_mode.turnOff();
        return;
    }
    if (m_reconciler.controller().mayWriteThroughout({})) {
        askToTurnOn(m_namespace.isEmpty() ? QStringList() : QStringList{m_namespace});
        return;
    }
    QStringList namespaces;
    for (const Decision &row : m_reconciler.listedRows())
        namespaces.append(row.id.namespaceName);
    namespaces.removeDuplicates();
    auto *choice = new NamespaceChoice(this, namespaces, m_namespace);
    connect(choice, &QDialog::accepted, this, [this, choice] { askToTurnOn(choice->chosen()); });
    choice->open();
}

void AutomaticSwitch::askToTurnOn(const QStringList &namespaces)
{
    auto *preview = new AutomaticPreview(this, m_reconciler, m_session.cluster().config().name, namespaces);
    connect(preview, &QDialog::accepted, this,
            [this, preview, namespaces] { m_mode.turnOn({namespaces, preview->hasWarnedOfCounterpart()}); });
    preview->open();
}

void AutomaticSwitch::refresh()
{
    const bool isLocked = m_session.gate().isLocked();
    setChecked(m_mode.phase() != AutomaticMode::Phase::Off);
    setText(isChecked() ? tr("Automatic: on") : tr("Automatic: off"));
    setEnabled(!isLocked);
    setToolTip(isLocked ? tr("Unlock the cluster to use automatic mode.")
                        : tr("Apply plans as they arise, in the namespace that is in view when it is turned on."));
}

} // namespace Pilothouse
