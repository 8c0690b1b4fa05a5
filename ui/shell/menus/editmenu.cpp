#include "ui/shell/menus/editmenu.h"

#include "core/base/text.h"
#include "core/yaml/writer.h"

#include <QClipboard>
#include <QGuiApplication>

namespace Pilothouse {

EditMenu::EditMenu(QWidget *window)
    : QMenu(tr("&Edit"), window)
{
    addAction(tr("Copy as &YAML"), Qt::CTRL | Qt::SHIFT | Qt::Key_Y, this, [this] {
        m_fetch = std::make_unique<Scope>();
        copyYaml(m_id, m_fetch->token());
    });
    addAction(tr("Copy kubectl &Command"), Qt::CTRL | Qt::SHIFT | Qt::Key_C, this, &EditMenu::copyCommand);
    aimAt(nullptr, {});
}

void EditMenu::aimAt(Session *session, const ObjectId &id)
{
    if (std::exchange(m_session, session) != session)
        m_fetch.reset();
    m_id = id;
    // Some rows, such as a Consul workload's, stand for nothing in the cluster.
    const bool isServed =
        session && std::ranges::contains(session->cluster().discovery().known(), id.type, &ApiResource::type);
    for (QAction *action : actions())
        action->setEnabled(isServed && !id.name.isEmpty());
}

Task<> EditMenu::copyYaml(ObjectId id, StopToken stop)
{
    const Result<QJsonObject> object = co_await m_session->fetchForDisplay(id, stop);
    if (stop.stop_requested())
        co_return;
    if (object)
        QGuiApplication::clipboard()->setText(Yaml::write(*object));
    emit reported(object ? tr("Copied %1 as YAML, with secrets masked.").arg(id.text()) : object.error().message);
}

void EditMenu::copyCommand()
{
    const QString command =
        NextStep::with({}, u"get"_s, m_id, {u"--output=yaml"_s}).command(m_session->cluster().config().kubectlFlags);
    QGuiApplication::clipboard()->setText(command);
    emit reported(tr("Copied: %1").arg(command));
}

} // namespace Pilothouse
