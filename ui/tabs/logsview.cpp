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
namespace {

QList<Paragraph> describe(const Result<QString> &log)
{
    if (!log || log->isEmpty())
        return remark(log ? LogsView::tr("Its log is empty.") : log.error().text());
    QList<Paragraph> text;
    for (const QString &line : log->trimmed().split(u'\n'))
        text.append({{{line, Span::Style::Code}}, Paragraph::Shape::Indented});
    return text;
}

} // namespace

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

void LogsView::present(const ObjectId &pod)
{
    m_pod = pod;
    m_container->clear();
    m_previous->setChecked(false);
    reload();
}

void LogsView::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    reload();
}

void LogsView::reload()
{
    m_load = std::make_unique<Scope>();
    m_text->setParagraphs(remark(tr("Loading…")));
    if (isVisible() && m_pod.type == podKind)
        load(m_load->token());
}

Task<> LogsView::load(StopToken stop)
{
    if (m_container->count() == 0) {
        const Result<QJsonObject> json = co_await m_session.cluster().fetch(m_pod, stop);
        const Consumer pod(m_pod.type, json.value_or(QJsonObject()));
        m_container->addItems(pod.containers);
        for (const QString &name : pod.containers) {
            if (pod.trouble.startsWith(u"Container %1 "_s.arg(name)))
                m_container->setCurrentText(name);
        }
    }
    const LogRequest request{m_pod, m_container->currentText(), m_previous->isChecked()};
    const Secrecy secrecy = co_await m_session.secrecyOf(m_pod, stop);
    const Result<QString> log = co_await fetchLog(&m_session.cluster().client(), request, secrecy, stop);
    if (stop.stop_requested())
        co_return;
    m_text->setParagraphs(describe(log));
    m_text->moveCursor(QTextCursor::End);
}

} // namespace Pilothouse
