#include "ui/tabs/objecttab.h"

namespace Pilothouse {

void ObjectTab::present(const ObjectId &id)
{
    m_load.reset();
    m_id = id;
    clear();
    reload();
}

void ObjectTab::reload()
{
    m_load = std::make_unique<Scope>();
    if (isVisible() && suits(m_id))
        load(m_load->token());
}

void ObjectTab::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    reload();
}

void ObjectTab::hideEvent(QHideEvent *event)
{
    m_load.reset();
    QWidget::hideEvent(event);
}

} // namespace Pilothouse
