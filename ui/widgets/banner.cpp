#include "ui/widgets/banner.h"

#include "ui/widgets/label.h"

#include <QHBoxLayout>
#include <QPushButton>

namespace Pilothouse {

Banner::Banner(const QString &name)
    : m_text(new Label)
    , m_action(new QPushButton)
{
    setObjectName(name);
    m_text->makeParagraph();
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(16, 7, 12, 7);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_action);
    connect(m_action, &QPushButton::clicked, this, &Banner::actionClicked);
    hide();
}

void Banner::present(const QString &text, const QString &action)
{
    m_text->showText(text);
    m_action->setText(action);
    m_action->setHidden(action.isEmpty());
    setHidden(text.isEmpty());
}

} // namespace Pilothouse
