#include "ui/pages/resources/resourcetable.h"

#include "core/objects/kinds.h"
#include "ui/page/feednotice.h"
#include "ui/table/rowtable.h"

namespace Pilothouse {
namespace {

const QString createdLabel = u"Created"_s;
const QString cpuLabel = u"CPU (m)"_s;
const QString memoryLabel = u"Memory (Mi)"_s;

/// The metrics server scrapes this often.
constexpr Duration usageInterval = 15s;

/// The server's age would stand still.
bool isReplaced(const TableColumn &column)
{
    return column.name == u"Name" || column.name == u"Age" || column.name == u"Created At";
}

bool isProse(const TableColumn &column)
{
    return column.name == u"Status" || column.name == u"Message";
}

} // namespace

ResourceTable::ResourceTable(Session &session, Listing listing)
    : m_session(session)
    , m_listing(std::move(listing))
    , m_notice(new NoticeScreen)
{
    if (!m_listing.resource.namespaced)
        m_listing.namespaceName.clear();
    m_store = session.cluster().watch<TableRow>({.type = m_listing.resource.type,
                                                 .namespaceName = m_listing.namespaceName,
                                                 .labelSelector = m_listing.labelSelector,
                                                 .asTable = true});
    addWidget(m_notice);
    connect(m_store.notifier(), &UntypedStore::glimpsed, this, &ResourceTable::glimpse);
    connect(m_store.notifier(), &UntypedStore::changed, this, &ResourceTable::updateRows);
    connect(m_store.notifier(), &UntypedStore::statusChanged, this, &ResourceTable::showStatus);
    connect(&session.tracer(), &Incidents::Tracer::changed, this, &ResourceTable::markFailures);
    connect(m_notice, &NoticeScreen::actionClicked, &session.cluster(), &Cluster::retry);
    showStatus();
    load(m_scope.token());
}

bool ResourceTable::isSettled() const
{
    return m_table && !status().isLoading() && m_table->isFitted() && m_awaitingSecrecy.isEmpty();
}

void ResourceTable::setFilterText(const QString &text)
{
    m_filterText = text;
    if (m_table)
        m_table->rows().setFilter({{}, text});
    select(m_selected);
}

void ResourceTable::select(const ObjectId &id)
{
    m_selected = id;
    if (m_table)
        m_table->select(id);
}

Task<> ResourceTable::load(StopToken stop)
{
    Cluster &cluster = m_session.cluster();
    const auto columnsNow = [&] {
        return TableColumn::allOf(&cluster, m_listing.resource, m_listing.namespaceName, stop);
    };
    const QList<TableColumn> columns = co_await columnsNow();
    if (stop.stop_requested())
        co_return;
    const std::optional<GroupKind> usageKind = Usage::kindFor(m_listing.resource.type, cluster.discovery());
    makeTable(columns, usageKind.has_value());
    if (usageKind)
        followUsage(*usageKind, stop);

    // What has kept the rows from us has kept the columns too.
    const auto isLive = [this] { return status().isLive(); };
    if (!columns.isEmpty() || !co_await until(m_store.notifier(), &UntypedStore::statusChanged, isLive, stop))
        co_return;
    if (const QList<TableColumn> late = co_await columnsNow(); !late.isEmpty())
        makeTable(late, usageKind.has_value());
}

void ResourceTable::makeTable(const QList<TableColumn> &columns, bool hasUsage)
{
    m_columns = columns;
    QStringList headings;
    for (const TableColumn &column : columns) {
        if (!isReplaced(column) && (m_listing.isWide || !column.isWide))
            headings.append(column.name);
    }
    if (hasUsage)
        headings << cpuLabel << memoryLabel;
    // A long sentence is best at the end.
    const bool endsInProse = m_listing.resource.type == eventKind || headings.value(headings.size() - 1) == u"Status";
    headings.insert(endsInProse && !headings.isEmpty() ? headings.size() - 1 : headings.size(), createdLabel);

    delete m_table;
    m_table = new RowTable(headings, m_session.clock(), m_listing.resource.type.kind);
    m_table->showOnlyFacts(m_listing.resource.namespaced && m_listing.namespaceName.isEmpty());
    addWidget(m_table);
    setFocusProxy(m_table);
    connect(m_table, &RowTable::picked, this, &ResourceTable::picked);
    setFilterText(m_filterText);
    glimpse(m_glimpsed.values());
    markFailures();
    updateRows(m_store.ids());
}

void ResourceTable::glimpse(const QList<ObjectId> &ids)
{
    QList<RowModel::Row> rows;
    for (const ObjectId &id : ids) {
        m_glimpsed.insert(id);
        rows.emplaceBack().id = id;
    }
    if (m_table)
        m_table->rows().update(rows, {});
    showStatus();
}

void ResourceTable::updateRows(const QList<ObjectId> &ids)
{
    if (!m_table)
        return;
    QList<RowModel::Row> present;
    QList<ObjectId> gone = std::exchange(m_glimpsed, {}).values();
    gone.removeIf([this](const ObjectId &id) { return m_store.find(id) || status().isLoading(); });
    for (const ObjectId &id : ids) {
        if (const auto object = m_store.find(id))
            present.append(rowOf(*object));
        else
            gone.append(id);
    }
    m_table->updateSoon(present, gone);
    m_table->select(m_selected);
    showStatus();
}

RowModel::Row ResourceTable::rowOf(const TableRow &object)
{
    std::optional<Secrecy> secrecy = Secrecy();
    if (const std::optional<ObjectId> quoted = quotedBy(object)) {
        if (!m_secrecies.contains(*quoted))
            learnSecrecy(*quoted, m_scope.token());
        secrecy = m_secrecies.value(*quoted);
        if (!secrecy)
            m_awaitingSecrecy.insert(*quoted, object.id);
    }

    RowModel::Row row;
    row.id = object.id;
    row.state = m_failing.value(object.id, State::Ready);
    for (qsizetype position = 0; position < std::min(m_columns.size(), object.cells.size()); ++position) {
        const TableColumn &column = m_columns.at(position);
        if (isReplaced(column) || (column.isWide && !m_listing.isWide))
            continue;
        QVariant cell = object.cells.at(position);
        if (cell.typeId() == QMetaType::QString)
            cell = secrecy || !isProse(column) ? secrecy.value_or(Secrecy()).forDisplay(cell.toString()) : u"…"_s;
        row.facts.append({column.name, cell});
        row.message += cell.toString() + u' ';
    }
    if (const auto usage = m_usage.value(object.id))
        row.facts << Fact{cpuLabel, usage->millicores} << Fact{memoryLabel, usage->mebibytes};
    row.facts.append({createdLabel, object.created});
    return row;
}

std::optional<ObjectId> ResourceTable::quotedBy(const TableRow &object) const
{
    const auto cell = [&](QStringView name) {
        return object.cells.value(std::ranges::find(m_columns, name, &TableColumn::name) - m_columns.cbegin())
            .toString();
    };
    const bool isEvent = object.id.type.kind == eventKind.kind;
    for (const Reconciler *reconciler : m_session.reconcilers()) {
        for (const GroupKind &type : reconciler->info().quotingKinds) {
            if (object.id.type == type && cell(u"Ready") != u"True")
                return object.id;
            if (isEvent && cell(u"Object").startsWith(type.kind.toLower() + u'/'))
                return ObjectId{type, object.id.namespaceName, cell(u"Object").section(u'/', 1)};
        }
    }
    return std::nullopt;
}

Task<> ResourceTable::learnSecrecy(ObjectId quoted, StopToken stop)
{
    m_secrecies.insert(quoted, std::nullopt);
    const Secrecy secrecy = co_await m_session.secrecyOf(quoted, stop);
    if (stop.stop_requested())
        co_return;
    m_secrecies.insert(quoted, secrecy);
    const QList<ObjectId> waiting = m_awaitingSecrecy.values(quoted);
    m_awaitingSecrecy.remove(quoted);
    updateRows(waiting);
    // Its Secrets may be others by the time that it next says something.
    m_secrecies.remove(quoted);
}

void ResourceTable::markFailures()
{
    QHash<ObjectId, State> failing;
    for (const Node &node : m_session.tracer().map().graph().nodes()) {
        if (node.id.type == m_listing.resource.type && isFailing(node.state))
            failing.insert(node.id, node.state);
    }
    const QHash<ObjectId, State> before = std::exchange(m_failing, failing);
    QList<ObjectId> changed = before.keys() + failing.keys();
    changed.removeIf(
        [&](const ObjectId &id) { return before.value(id, State::Ready) == failing.value(id, State::Ready); });
    if (!changed.isEmpty() && !status().isLoading())
        updateRows(changed);
}

Task<> ResourceTable::followUsage(GroupKind type, StopToken stop)
{
    const auto hasLoaded = [this] { return !status().isLoading(); };
    bool goesOn = co_await until(m_store.notifier(), &UntypedStore::statusChanged, hasLoaded, stop);
    while (goesOn) {
        QHash<ObjectId, std::shared_ptr<const Usage>> usage;
        const QStringList namespaces =
            status().limitedTo.isEmpty() ? QStringList{m_listing.namespaceName} : status().limitedTo;
        for (const QString &name : namespaces) {
            const auto listed = co_await m_session.cluster().list<Usage>({type, name}, stop);
            for (const auto &one : listed.value_or(QList<std::shared_ptr<const Usage>>()))
                usage.insert({m_listing.resource.type, one->id.namespaceName, one->id.name}, one);
        }
        if (stop.stop_requested())
            co_return;
        m_usage = usage;
        updateRows(m_store.ids());
        goesOn = co_await sleepFor(m_session.clock(), usageInterval, stop);
    }
}

void ResourceTable::showStatus()
{
    const bool hasRows = m_table && (!m_glimpsed.isEmpty() || !m_store.notifier()->objects().isEmpty());
    FeedStatus shown = status();
    if (!m_table && shown.isLive())
        shown = {};
    const ControllerInfo info{{}, m_listing.resource.plural, {}, {}, m_listing.resource.type.group};
    std::optional<Notice> notice = noticeFor(shown, info, m_listing.namespaceName, hasRows);
    if (shown.error.httpStatus == 400)
        notice = {State::Failed, tr("That is no label selector"), shown.error.message,
                  tr("Write one as for kubectl: app=web,tier!=cache")};
    else if (notice && shown.isLive() && !m_listing.labelSelector.isEmpty())
        notice->advice = tr("None has the labels %1.").arg(m_listing.labelSelector);
    if (notice)
        m_notice->present(*notice);
    setCurrentWidget(notice || !m_table ? static_cast<QWidget *>(m_notice) : m_table);
    emit statusChanged();
}

} // namespace Pilothouse
