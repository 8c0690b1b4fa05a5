#include "ui/shell/menus/viewmenu.h"

#include "ui/shell/topbar/contextcolor.h"
#include "ui/theme/theme.h"

#include <QActionGroup>

namespace Pilothouse {

ViewMenu::ViewMenu(Workspace &workspace, QWidget *window)
    : QMenu(tr("&View"), window)
    , m_workspace(workspace)
    , m_colors(new QMenu(tr("&Colour of This Context"), this))
{
    addAppearances();
    addSeparator();
    addMenu(m_colors);
    for (const QString &name : colorNames()) {
        m_colors->addAction(swatchOf(name), name.front().toUpper() + name.sliced(1), this, [this, name] {
            change([context = m_context, name](Preferences &preferences) { preferences.colors.insert(context, name); });
        });
    }
    QAction *notifies = addAction(tr("&Notify of New Failures"), this, [this](bool isOn) {
        change([isOn](Preferences &preferences) { preferences.notifies = isOn; });
    });
    notifies->setCheckable(true);
    notifies->setChecked(workspace.preferences().notifies);
    connect(this, &QMenu::aboutToShow, this,
            [this, notifies] { notifies->setChecked(m_workspace.preferences().notifies); });
}

void ViewMenu::setContext(const QString &name)
{
    m_context = name;
    m_colors->setEnabled(!name.isEmpty());
}

void ViewMenu::addAppearances()
{
    auto *appearances = new QActionGroup(this);
    const auto add = [&](Appearance appearance, const QString &label) {
        QAction *action = addAction(label, this, [this, appearance] {
            const auto choose = [appearance](Settings &settings) { settings.appearance = appearance; };
            if (const Result<> saved = m_workspace.changeSettings(choose); !saved)
                emit failed(saved.error());
            Theme::apply(appearance);
        });
        action->setCheckable(true);
        action->setChecked(appearance == m_workspace.settings().appearance);
        appearances->addAction(action);
    };
    add(Appearance::System, tr("Follow the &System's Theme"));
    add(Appearance::Light, tr("&Light Theme"));
    add(Appearance::Dark, tr("&Dark Theme"));
}

void ViewMenu::change(const std::function<void(Preferences &)> &how)
{
    if (const Result<> saved = m_workspace.changePreferences(how); !saved)
        emit failed(saved.error());
    emit preferencesChanged();
}

} // namespace Pilothouse
