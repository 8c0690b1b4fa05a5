#include "ui/detail/objectmenu.h"

#include "core/objects/kinds.h"
#include "ui/changes/changedialog.h"
#include "ui/changes/editdialog.h"
#include "ui/changes/scaledialog.h"
#include "ui/containers/forwarddialog.h"
#include "ui/containers/shellwindow.h"

namespace Pilothouse {

ObjectMenu::ObjectMenu(Session &session, QWidget *owner)
    : QMenu(owner)
    , m_session(session)
{
    setObjectName(u"objectMenu"_s);
    connect(&session.gate(), &WriteGate::lockChanged, this, [this] { aimAt(m_id); });
}

void ObjectMenu::aimAt(const ObjectId &id)
{
    m_id = id;
    clear();
    const QList<ApiResource> served = m_session.cluster().discovery().known();
    const auto resource = std::ranges::find(served, id.type, &ApiResource::type);
    if (resource == served.cend())
        return;
    if (PodSet::isDefinedFor(id.type) && id.type != fluxReleaseKind)
        addReaching();
    addChanges(resource->verbs);
}

bool ObjectMenu::takeKey(int key)
{
    const QList<QAction *> all = actions();
    const auto found = std::ranges::find(all, QVariant(key), &QAction::data);
    if (found != all.cend())
        (*found)->trigger();
    return found != all.cend();
}

QAction *ObjectMenu::add(const QString &label, Qt::Key key, const std::function<void()> &open)
{
    QAction *action =
        addAction(key == Qt::Key_unknown ? label : label + u'\t' + QKeySequence(key).toString(), this, open);
    action->setData(static_cast<int>(key));
    return action;
}

void ObjectMenu::addReaching()
{
    const bool isLocked = m_session.gate().isLocked();
    const auto openShell = [this] { (new ShellWindow(parentWidget(), m_session, m_id))->show(); };
    add(isLocked ? tr("Shell, once unlocked") : tr("Shell"), Qt::Key_X, openShell)->setEnabled(!isLocked);
    add(tr("Forward a Port…"), Qt::Key_P, [this] { (new ForwardDialog(parentWidget(), m_session, m_id))->open(); });
    addSeparator();
}

void ObjectMenu::addChange(const QString &verb, const std::function<Changes::Change()> &makeChange)
{
    add(verb + u'…', Qt::Key_unknown, [this, verb, makeChange] {
        auto *dialog = new ChangeDialog(parentWidget(), m_session, m_id, verb);
        dialog->propose(makeChange());
        dialog->open();
    });
}

void ObjectMenu::addChanges(const QStringList &verbs)
{
    if (verbs.contains(u"patch"))
        add(tr("Edit YAML…"), Qt::Key_E, [this] { (new EditDialog(parentWidget(), m_session, m_id))->open(); });
    if (Changes::canScale(m_id.type))
        add(tr("Scale…"), Qt::Key_unknown, [this] { (new ScaleDialog(parentWidget(), m_session, m_id))->open(); });
    if (Changes::canRestart(m_id.type))
        addChange(tr("Restart"), Changes::restart);
    if (m_id.type == podKind)
        addChange(tr("Replace"), Changes::replacePod);
    if (m_id.type == cronJobKind)
        addChange(tr("Run"), Changes::runNow);
    if (m_id.type == nodeKind) {
        addChange(tr("Cordon"), std::bind_front(Changes::setCordoned, true));
        addChange(tr("Uncordon"), std::bind_front(Changes::setCordoned, false));
    }
    if (verbs.contains(u"delete"))
        addChange(tr("Delete"), Changes::remove);
}

} // namespace Pilothouse
