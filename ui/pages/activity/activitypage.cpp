#include "ui/pages/activity/activitypage.h"

#include "ui/changes/changedialog.h"
#include "ui/pages/activity/activitymodel.h"
#include "ui/table/livetable.h"
#include "ui/theme/label.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/noticescreen.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QSortFilterProxyModel>
#include <QStackedWidget>

namespace Pilothouse {
namespace {

/// Keeps the rows that have each of the words, in any column.
class WordFilter : public QSortFilterProxyModel
{
public:
    using QSortFilterProxyModel::QSortFilterProxyModel;

    void setWords(const QString &text)
    {
        m_words = text.split(u' ', Qt::SkipEmptyParts);
        invalidateRowsFilter();
    }

protected:
    [[nodiscard]] bool filterAcceptsRow(int row, const QModelIndex &parent) const override
    {
        QString text;
        for (int column = 0; !m_words.isEmpty() && column < sourceModel()->columnCount(); ++column)
            text += sourceModel()->index(row, column, parent).data().toString() + u' ';
        return std::ranges::all_of(m_words,
                                   [&text](const QString &word) { return text.contains(word, Qt::CaseInsensitive); });
    }

private:
    QStringList m_words;
};

} // namespace

ActivityPage::ActivityPage(Journal &journal, Session &session)
    : Page(name, tr("Activity"))
    , m_journal(journal)
    , m_session(session)
    , m_model(new ActivityModel(this))
    , m_problems(new Banner(u"problems"_s, this))
    , m_content(new QStackedWidget)
    , m_notice(new NoticeScreen)
{
    auto *proxy = new WordFilter(this);
    proxy->setSourceModel(m_model);
    proxy->setSortRole(sortRole);
    proxy->setRecursiveFilteringEnabled(true);
    proxy->setAutoAcceptChildRows(true);
    auto *table = new LiveTable(u"table"_s, tr("Writes"));
    table->setModel(proxy);
    table->setRootIsDecorated(true);
    table->sortByColumn(ActivityModel::Time, Qt::DescendingOrder);

    m_notice->present({State::Pending, tr("Reading the journal…")});
    m_content->addWidget(m_notice);
    m_content->addWidget(table);
    header()->addStretch();
    m_undo = addButton(u"undo"_s, tr("Undo…"), [this] { undo(); });
    offerUndo({});
    body()->addWidget(m_content, 1);

    connect(filter(), &QLineEdit::textChanged, proxy, &WordFilter::setWords);
    const auto showTable = [this, table] { m_content->setCurrentWidget(table); };
    connect(m_model, &QAbstractItemModel::rowsInserted, this, showTable);
    connect(m_model, &QAbstractItemModel::modelReset, this, showTable);
    connect(table->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this, table, proxy] {
        offerUndo(m_model->entryAt(proxy->mapToSource(table->selectionModel()->selectedRows().value(0))));
    });
    connect(&journal, &Journal::recorded, this, [this](const JournalEntry &entry) {
        if (isVisible())
            m_model->merge({entry});
    });
}

void ActivityPage::offerUndo(const JournalEntry &entry)
{
    const ContextConfig &config = m_session.cluster().config();
    const bool isHere = entry.context == config.name && entry.server == config.server.toString();
    m_reversal = isHere ? m_journal.reversalOf(entry) : std::nullopt;
    QString why =
        tr("A change by hand, Suspend and Resume can be undone; one with a secret value, until Pilothouse is closed.");
    if (m_reversal)
        why = tr("Shows the plan that undoes the %1 of %2.").arg(entry.verb, entry.target);
    else if (!isHere && !entry.id.isEmpty())
        why = tr("Open the context %1 to undo it.").arg(entry.context);
    m_undo->setEnabled(m_reversal.has_value());
    m_undo->setToolTip(plainToolTip(why));
}

void ActivityPage::undo()
{
    if (!m_reversal)
        return;
    auto *dialog = new ChangeDialog(this, m_session, m_reversal->target, tr("Revert"));
    dialog->propose(std::bind_front(&Reversal::plan, *m_reversal));
    dialog->open();
}

void ActivityPage::activate()
{
    load(m_scope.token());
}

Task<> ActivityPage::load(StopToken stop)
{
    const auto read = [folder = m_journal.folder()] { return Journal::read(folder); };
    const std::optional<Journal::Contents> contents = co_await onWorker(read, stop);
    if (!contents)
        co_return;
    m_model->merge(contents->entries);
    m_problems->present(contents->problems.join(u'\n'));
    m_notice->present({State::Skipped,
                       tr("Nothing has been written"),
                       {},
                       tr("Every write that Pilothouse makes is listed here: when, as whom, why, and how it went.")});
    m_hasLoaded = true;
}

} // namespace Pilothouse
