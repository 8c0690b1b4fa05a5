#include "ui/tabs/logstab.h"

#include "core/base/files.h"
#include "ui/containers/logtext.h"
#include "ui/theme/label.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>

namespace Pilothouse {

LogsTab::LogsTab(Session &session)
    : m_session(session)
    , m_container(new QComboBox)
    , m_text(new LogText)
    , m_caveat(new Label({}, Label::Tone::Warning))
{
    m_caveat->setObjectName(u"logCaveat"_s);
    m_caveat->makeParagraph();
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 8, 0, 0);
    layout->setSpacing(4);
    layout->addLayout(makeControls());
    layout->addWidget(m_caveat);
    layout->addWidget(m_text, 1);
    setFocusProxy(m_text);
}

QLayout *LogsTab::makeControls()
{
    m_container->setObjectName(u"container"_s);
    m_container->setAccessibleName(tr("Container"));
    m_container->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(m_container, &QComboBox::activated, this, &LogsTab::reload);
    auto *filter = new QLineEdit;
    filter->setObjectName(u"logFilter"_s);
    filter->setAccessibleName(tr("Filter the log"));
    filter->setPlaceholderText(tr("Filter: word -word"));
    filter->setClearButtonEnabled(true);
    connect(filter, &QLineEdit::textChanged, m_text, &LogText::setFilter);
    auto *choices = new QHBoxLayout;
    choices->addWidget(m_container);
    choices->addWidget(filter, 1);

    auto *switches = new QHBoxLayout;
    switches->setSpacing(2);
    const auto add = [&](const QString &name, const QString &label, const std::function<void(bool)> &onClicked) {
        auto *button = new QPushButton(label);
        button->setObjectName(name);
        button->setProperty("segment", true);
        button->setCheckable(true);
        connect(button, &QPushButton::clicked, this, onClicked);
        switches->addWidget(button);
        return button;
    };
    m_previous = add(u"previous"_s, tr("Previous"), [this](bool) { reload(); });
    m_previous->setToolTip(tr("The log of its last run, before it was restarted."));
    add(u"wrap"_s, tr("Wrap"), [this](bool isOn) {
        m_text->setLineWrapMode(isOn ? LogText::WidgetWidth : LogText::NoWrap);
    })->setChecked(true);
    add(u"times"_s, tr("Times"), [this](bool isOn) { m_text->setTimesShown(isOn); });
    add(u"saveLog"_s, tr("Save…"), [this](bool) { askWhereToSave(); })->setCheckable(false);
    m_pause = add(u"pause"_s, tr("Pause"), [this](bool isOn) {
        m_text->setPaused(isOn);
        showPause();
    });
    switches->addStretch();

    auto *controls = new QVBoxLayout;
    controls->setContentsMargins(0, 0, 12, 0);
    controls->addLayout(choices);
    controls->addLayout(switches);
    return controls;
}

void LogsTab::clear()
{
    m_container->clear();
    m_container->addItem(tr("All containers"));
    m_previous->setChecked(false);
    m_text->forget();
}

Task<> LogsTab::load(StopToken stop)
{
    m_pause->setChecked(false);
    m_text->setPaused(false);
    m_text->forget();
    showPause();
    const LogStream::Subject subject{shown(), m_container->currentData().toString(), m_previous->isChecked()};
    const LogStream stream(m_session.cluster(), subject, std::bind_front(&Session::secrecyOfLog, &m_session));
    connect(&stream, &LogStream::arrived, this, [this](const QList<LogLine> &lines) {
        m_text->add(lines);
        showPause();
    });
    connect(&stream, &LogStream::statusChanged, this, [this, &stream] { showStatus(stream); });
    showStatus(stream);
    co_await Wakeup(stop);
    stream.disconnect(this);
}

void LogsTab::showStatus(const LogStream &stream)
{
    for (const QString &name : stream.containerNames()) {
        if (m_container->findData(name) < 0)
            m_container->addItem(name, name);
    }
    m_caveat->showText(stream.caveats().mid(0, 3).join(u'\n'));
    const QString blank = m_previous->isChecked() ? tr("No earlier run has left a line.") : tr("No lines so far.");
    m_text->setPlaceholderText(stream.isLoading() ? tr("Loading…") : blank);
}

void LogsTab::showPause()
{
    const qsizetype waiting = m_pause->isChecked() ? m_text->unshownCount() : 0;
    m_pause->setText(waiting > 0 ? tr("%L1 new").arg(waiting) : tr("Pause"));
}

void LogsTab::askWhereToSave()
{
    auto *dialog = new QFileDialog(this, tr("Save Log"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile(shown().name + u".log"_s);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString &path) {
        if (const Result<> saved = saveFile(path, m_text->asFile()); !saved)
            m_caveat->showText(saved.error().text());
    });
    dialog->open();
}

} // namespace Pilothouse
