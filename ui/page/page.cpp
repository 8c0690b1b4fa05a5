#include "ui/page/page.h"

#include "ui/widgets/label.h"

#include <QBoxLayout>
#include <QLineEdit>

namespace Pilothouse {

Page::Page(const QString &name, const QString &title)
    : m_title(title)
    , m_filter(new QLineEdit)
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
}

void Page::focusFilter()
{
    m_filter->setFocus();
    m_filter->selectAll();
}

} // namespace Pilothouse
