#include "ui/pages/activity/activitypage.h"

#include "ui/pages/activity/activitymodel.h"
#include "ui/table/livetable.h"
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
    [[nodiscard]] bool filterAcceptsRow(int row, const QModelIndex & /*parent*/) const override
    {
        QString text;
        for (int column = 0; !m_words.isEmpty() && column < sourceModel()->columnCount(); ++column)
            text += sourceModel()->index(row, column).data().toString() + u' ';
        return std::ranges::all_of(m_words,
                                   [&text](const QString &word) { return text.contains(word, Qt::CaseInsensitive); });
    }

private:
    QStringList m_words;
};

} // namespace

ActivityPage::ActivityPage(Journal &journal)
    : Page(name, tr("Activity"))
    , m_journal(journal)
    , m_model(new ActivityModel(this))
    , m_problems(new Banner(u"problems"_s, this))
    , m_content(new QStackedWidget)
    , m_notice(new NoticeScreen)
{
    auto *proxy = new WordFilter(this);
    proxy->setSourceModel(m_model);
    proxy->setSortRole(sortRole);
    auto *table = new LiveTable(u"table"_s, tr("Writes"));
    table->setModel(proxy);
    table->sortByColumn(ActivityModel::Time, Qt::DescendingOrder);

    m_notice->present({State::Pending, tr("Reading the journal…")});
    m_content->addWidget(m_notice);
    m_content->addWidget(table);
    header()->addStretch();
    body()->addWidget(m_content, 1);

    connect(filter(), &QLineEdit::textChanged, proxy, &WordFilter::setWords);
    connect(m_model, &QAbstractItemModel::rowsInserted, this, [this, table] { m_content->setCurrentWidget(table); });
    connect(&journal, &Journal::recorded, this, [this](const JournalEntry &entry) {
        if (isVisible())
            m_model->merge({entry});
    });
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
