#include "ui/containers/shellwindow.h"

#include "core/base/text.h"
#include "ui/containers/terminal.h"
#include "ui/theme/label.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>

namespace Pilothouse {

ShellWindow::ShellWindow(QWidget *parent, Session &session, const ObjectId &id)
    : QWidget(parent, Qt::Window)
    , m_choice(new QComboBox)
    , m_again(new QPushButton(tr("Open again")))
    , m_status(new Label(tr("Looking for a container…")))
    , m_terminal(new Terminal)
    , m_pods(session.cluster())
    , m_shell(session.cluster(), session.gate())
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Shell in %1 – %2").arg(id.path(), oneLine(session.cluster().config().name)));
    resize(900, 560);
    m_choice->setObjectName(u"shellContainer"_s);
    m_choice->setAccessibleName(tr("Container"));
    m_choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_again->setObjectName(u"openAgain"_s);
    m_again->hide();
    m_status->setObjectName(u"shellStatus"_s);
    m_status->makeParagraph();

    auto *bar = new QHBoxLayout;
    bar->setContentsMargins(10, 8, 10, 8);
    bar->setSpacing(10);
    bar->addWidget(m_choice);
    bar->addWidget(m_status, 1);
    bar->addWidget(m_again);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(bar);
    layout->addWidget(m_terminal, 1);

    connect(m_terminal, &Terminal::typed, &m_shell, &Shell::type);
    connect(m_terminal, &Terminal::gridResized, &m_shell, &Shell::resize);
    connect(&m_shell, &Shell::printed, m_terminal, &Terminal::print);
    connect(m_choice, &QComboBox::activated, this, &ShellWindow::connectToChosen);
    connect(m_again, &QPushButton::clicked, this, &ShellWindow::connectToChosen);
    findContainers(id, m_scope.token());
}

Task<> ShellWindow::findContainers(ObjectId id, StopToken stop)
{
    const Result<> listed = co_await m_pods.follow(id, stop);
    if (stop.stop_requested())
        co_return;
    for (const LivePodPtr &pod : m_pods.pods()) {
        for (const LivePod::Container &container : pod->containers) {
            if (!container.isRunning)
                continue;
            m_containers.append({pod->id, container.name});
            m_choice->addItem(pod->id.name + u" · "_s + container.name);
        }
    }
    m_choice->setVisible(!m_containers.isEmpty());
    if (m_containers.isEmpty())
        m_status->showText(listed ? tr("None of its containers is running.") : listed.error().text());
    else
        connectToChosen();
}

void ShellWindow::connectToChosen()
{
    m_run = std::make_unique<Scope>();
    run(m_containers.at(m_choice->currentIndex()), m_run->token());
}

Task<> ShellWindow::run(LogSource container, StopToken stop)
{
    m_again->hide();
    m_status->setTone(Label::Tone::Muted);
    m_status->showText(tr("Ctrl+Shift+C copies, and Ctrl+Shift+V pastes. Nothing here is masked."));
    m_terminal->setFocus();
    const Result<int> status = co_await m_shell.run(container.pod, container.container, stop);
    if (stop.stop_requested())
        co_return;
    m_terminal->print("\r\n");
    m_status->setTone(status ? Label::Tone::Normal : Label::Tone::Bad);
    m_status->showText(status ? tr("The shell has ended, with status %1.").arg(*status)
                              : oneLine(status.error().text()));
    m_again->show();
}

} // namespace Pilothouse
