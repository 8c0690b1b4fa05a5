#include "ui/pages/repository/repositorybar.h"

#include "core/base/text.h"
#include "ui/pages/repository/optionsdialog.h"
#include "ui/theme/label.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QCompleter>
#include <QDir>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>

namespace Pilothouse {

RepositoryBar::RepositoryBar(Repository &repository)
    : m_repository(repository)
    , m_name(new Label)
    , m_entries(new QComboBox)
    , m_status(new Label({}, Label::Tone::Muted))
    , m_progress(new QProgressBar)
    , m_stop(new QPushButton(tr("Stop")))
    , m_base(new QLineEdit(repository.base()))
    , m_options(new QPushButton(tr("Options…")))
{
    setObjectName(u"repositoryBar"_s);
    m_name->setObjectName(u"repositoryName"_s);
    m_entries->setObjectName(u"entry"_s);
    m_entries->setAccessibleName(tr("Cluster entry"));
    m_entries->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_entries->setMaximumWidth(300);
    m_status->setObjectName(u"renderStatus"_s);
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_progress->setAccessibleName(tr("Rendering"));
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(90);
    m_stop->setObjectName(u"stopRender"_s);
    m_base->setObjectName(u"base"_s);
    m_base->setPlaceholderText(tr("main, or ./another/entry"));
    m_base->setToolTip(tr("A Git ref, or another cluster's entry"));
    m_base->setClearButtonEnabled(true);
    m_base->setFixedWidth(170);
    m_options->setObjectName(u"renderOptions"_s);
    auto *compare = new Label(tr("Co&mpare with"), Label::Tone::Muted);
    compare->setBuddy(m_base);

    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(16, 5, 12, 5);
    layout->setSpacing(8);
    for (QWidget *widget :
         std::initializer_list<QWidget *>{m_name, m_entries, m_status, m_progress, m_stop, compare, m_base, m_options})
        layout->addWidget(widget, widget == m_status ? 1 : 0);

    connect(m_entries, &QComboBox::activated, this,
            [this] { m_repository.chooseEntry(m_entries->currentData().toString()); });
    connect(m_stop, &QPushButton::clicked, this, [this] { m_repository.checkout()->cancel(); });
    connect(m_base, &QLineEdit::editingFinished, this, [this] { m_repository.setBase(m_base->text().trimmed()); });
    connect(m_base, &QLineEdit::textChanged, this, [this](const QString &text) {
        if (text.isEmpty())
            m_repository.setBase({});
    });
    connect(m_options, &QPushButton::clicked, this, [this] { (new OptionsDialog(m_repository, this))->open(); });
    connect(&repository, &Repository::changed, this, &RepositoryBar::refresh);
    refresh();
}

void RepositoryBar::focusBase()
{
    m_base->setFocus();
}

void RepositoryBar::refresh()
{
    const Flux::LiveCheckout *live = m_repository.checkout();
    setHidden(!live);
    if (!live)
        return;
    m_name->setText(oneLine(Flux::baseName(m_repository.folder()), 40));
    m_name->setToolTip(plainToolTip(m_repository.folder()));
    listEntries();
    m_status->setText(statusText());
    const auto [done, total] = live->progress();
    m_progress->setRange(0, static_cast<int>(total));
    m_progress->setValue(static_cast<int>(done));
    m_progress->setVisible(live->isBusy());
    m_stop->setVisible(live->isBusy());
}

void RepositoryBar::listEntries()
{
    const QString current = Flux::pathBelow(m_repository.checkout()->target().entry, m_repository.folder());
    QStringList paths = m_repository.entries();
    if (!paths.contains(current))
        paths.append(current);
    QStringList listed;
    for (int i = 0; i < m_entries->count(); ++i)
        listed.append(m_entries->itemData(i).toString());
    // Refilling closes the list under the user's pointer.
    if (listed != paths) {
        delete m_base->completer();
        m_base->setCompleter(
            new QCompleter(QStringList(paths).replaceInStrings(QRegularExpression(u"^"_s), u"./"_s), this));
        m_entries->clear();
        for (const QString &path : std::as_const(paths))
            m_entries->addItem(path.isEmpty() ? u"./"_s : oneLine(path), path);
    }
    m_entries->setCurrentIndex(static_cast<int>(paths.indexOf(current)));
}

QString RepositoryBar::statusText() const
{
    const Flux::LiveCheckout &live = *m_repository.checkout();
    if (const auto [done, total] = live.fetchProgress(); live.isBusy() && done < total)
        return tr("Fetching: %L1 of %L2").arg(done).arg(total);
    if (const auto [done, total] = live.progress(); live.isBusy())
        return total > 0 ? tr("Rendering: %L1 of %L2").arg(done).arg(total) : tr("Rendering…");
    const QList<Flux::Row> listed = live.report().listedRows();
    const QList<Flux::Row> rows = live.report().withMakers(listed);
    const qsizetype warnings = Flux::warningsIn(rows).size();
    qsizetype releases = 0;
    for (const Flux::Row &row : rows) {

        releases += row.installation ? 1 : 0;
    }
    QStringList parts{counted(listed.size(), Flux::kustomizationKind.kind)};
    if (releases > 0)
        parts.append(counted(releases, Flux::helmReleaseKind.kind));
    if (const qsizetype failing = std::ranges::count_if(rows, isFailing, &Node::state); failing > 0)
        parts.append(tr("%L1 failing").arg(failing));
    if (const qsizetype skipped = std::ranges::count(rows, State::Skipped, &Node::state); skipped > 0)
        parts.append(tr("%L1 skipped").arg(skipped));
    if (warnings > 0)
        parts.append(counted(warnings, u"warning"_s));
    const QString root = live.checkout() ? live.checkout()->absolutePath(live.checkout()->root) : m_repository.folder();
    if (root != m_repository.folder())
        parts.append(tr("source root %1/").arg(oneLine(QDir(m_repository.folder()).relativeFilePath(root))));
    return parts.join(u" · ");
}

} // namespace Pilothouse
