#include "ui/page/page.h"

#include "ui/theme/label.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QLineEdit>
#include <QPushButton>
#include <QShortcut>
#include <QSplitter>

namespace Pilothouse {

Page::Page(const QString &name, const QString &title)
    : m_filter(new QLineEdit)
    , m_header(new QHBoxLayout)
    , m_body(new QVBoxLayout(this))
{
    setObjectName(name);
    auto *heading = new Label(title);
    heading->setObjectName(u"pageTitle"_s);
    m_filter->setObjectName(u"filter"_s);
    m_filter->setPlaceholderText(tr("Filter  (Ctrl+F)"));
    m_filter->setAccessibleName(tr("Filter"));
    m_filter->setClearButtonEnabled(true);
    m_filter->setFixedWidth(230);

    auto *bar = new QFrame;
    bar->setObjectName(u"pageHeader"_s);
    bar->setLayout(m_header);
    m_header->setContentsMargins(16, 9, 12, 9);
    m_header->setSpacing(6);
    m_header->addWidget(heading);
    m_header->addSpacing(12);
    m_header->addWidget(m_filter);

    m_body->setContentsMargins({});
    m_body->setSpacing(0);
    m_body->addWidget(bar);

    const auto leaveFilter = [this] {
        m_filter->clear();
        emit filterLeft();
    };
    new QShortcut(Qt::Key_Escape, m_filter, this, leaveFilter, Qt::WidgetShortcut);
}

QSplitter *Page::makeSides(QWidget *content, QWidget *panel, QWidget *parent)
{
    m_sides = new QSplitter(parent);
    m_sides->addWidget(content);
    m_sides->addWidget(panel);
    m_sides->setChildrenCollapsible(false);
    m_sides->setHandleWidth(1);
    m_sides->setStretchFactor(0, 1);
    setPanelWidth(440);
    connect(m_sides, &QSplitter::splitterMoved, this, [this] { emit panelResized(m_sides->sizes().last()); });
    return m_sides;
}

void Page::setPanelWidth(int width)
{
    if (m_sides && width > 0)
        m_sides->setSizes({std::max(m_sides->width() - width, 1), width});
}

QWidget *Page::addButton(const QString &name, const QString &label, std::function<void()> onClicked)
{
    auto *button = new QPushButton(label);
    button->setObjectName(name);
    connect(button, &QPushButton::clicked, this, std::move(onClicked));
    m_header->addWidget(button);
    return button;
}

QWidget *Page::addToggle(const QString &name, const QString &label, std::function<void(bool)> onToggled)
{
    auto *button = new QPushButton(label);
    button->setObjectName(name);
    button->setCheckable(true);
    connect(button, &QPushButton::toggled, this, std::move(onToggled));
    m_header->addWidget(button);
    return button;
}

QWidgetList Page::addChoice(const QStringList &labels, std::function<void(int)> onChosen)
{
    auto *group = new QButtonGroup(this);
    QWidgetList buttons;
    for (const QString &label : labels) {
        auto *button = new QPushButton(label);
        button->setObjectName(u"show"_s + label);
        button->setCheckable(true);
        button->setChecked(buttons.isEmpty());
        group->addButton(button, static_cast<int>(buttons.size()));
        m_header->addWidget(buttons.emplaceBack(button));
    }
    connect(group, &QButtonGroup::idClicked, this, std::move(onChosen));
    return buttons;
}

void Page::focusFilter()
{
    m_filter->setFocus();
    m_filter->selectAll();
}

} // namespace Pilothouse
