#include "ui/tabs/logsview.h"

#include "core/kube/kinds/consumer.h"
#include "core/kube/kinds/logs.h"
#include "core/objects/kinds.h"
#include "ui/tabs/detailtext.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>
#include <QScrollBar>

namespace Pilothouse {

LogsView::LogsView(Session &session)
    : m_session(session)
    , m_container(new QComboBox)
    , m_previous(new QCheckBox(tr("Previous")))
    , m_text(new DocumentView(u"log"_s, tr("Log")))
{
    m_container->setAccessibleName(tr("Container"));
    m_previous->setObjectName(u"previous"_s);
    m_previous->setToolTip(tr("The log of its last run, before it was restarted."));
    auto *again = new QPushButton(tr("Refresh"));

    auto *controls = new QHBoxLayout;
    controls->setContentsMargins(16, 10, 16, 0);
    controls->addWidget(m_container, 1);
    controls->addWidget(m_previous);
    controls->addWidget(again);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(controls);
    layout->addWidget(m_text, 1);

    connect(m_container, &QComboBox::activated, this, &LogsView::reload);
    connect(m_previous, &QCheckBox::clicked, this, &LogsView::reload);
    connect(again, &QPushButton::clicked, this, &LogsView::reload);
}

bool LogsView::suits(const ObjectId &id) const
{
    return id.type == podKind;
}

void LogsView::clear()
{
    m_container->clear();
    m_previous->setChecked(false);
    m_text->setParagraphs(remark(tr("Loading…")));
}

Task<> LogsView::load(StopToken stop)
{
    if (m_container->count() == 0) {
        const Result<QJsonObject> json = co_await m_session.cluster().fetch(shown(), stop);
        if (stop.stop_requested())
            co_return;
        const Consumer pod(shown().type, json.value_or(QJsonObject()));
        m_container->addItems(pod.containers);
        if (const std::optional<LogSource> crashed = Finding(shown().type, json.value_or(QJsonObject())).log)
            m_container->setCurrentText(crashed->container);
    }
    const LogSource source{shown(), m_container->currentText(), m_previous->isChecked()};
    const Result<QString> log = co_await m_session.fetchLogForDisplay(source, 500, stop);
    if (stop.stop_requested())
        co_return;
    m_text->setParagraphs(describeLog(log));
    m_text->moveCursor(QTextCursor::End);
}

} // namespace Pilothouse
