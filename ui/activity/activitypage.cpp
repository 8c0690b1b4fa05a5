#include "ui/activity/activitypage.h"

#include "ui/activity/activitymodel.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/livetable.h"
#include "ui/widgets/noticescreen.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QSortFilterProxyModel>
#include <QStackedWidget>

namespace Pilothouse {

ActivityPage::ActivityPage(Journal &journal)
    : Page(u"activity"_s, tr("Activity"))
    , m_journal(journal)
    , m_model(new ActivityModel(this))
    , m_problems(new Banner(u"problems"_s))
    , m_content(new QStackedWidget)
    , m_notice(new NoticeScreen)
{
    auto *proxy = new QSortFilterProxyModel(this);
    proxy->setSourceModel(m_model);
    proxy->setSortRole(sortRole);
    proxy->setFilterKeyColumn(-1);
    proxy->setFilterCaseSensitivity(Qt::CaseInsensitive);
    auto *table = new LiveTable(u"table"_s, tr("Writes"));
    table->setModel(proxy);
    table->sortByColumn(ActivityModel::Time, Qt::DescendingOrder);

    m_notice->present({State::Pending, tr("Reading the journal…")});
    m_content->addWidget(m_notice);
    m_content->addWidget(table);
    header()->addStretch();
    body()->addWidget(m_problems);
    body()->addWidget(m_content, 1);

    connect(filter(), &QLineEdit::textChanged, proxy, &QSortFilterProxyModel::setFilterFixedString);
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
