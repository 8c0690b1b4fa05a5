#include "controllers/kustomizations/diff/livecheckout.h"

#include "controllers/kustomizations/programs/git.h"

#include <QFile>
#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

/// Every folder in which a manifest may appear, and every file that the render has read.
QSet<QString> pathsToWatch(const Checkout &checkout)
{
    static const QRegularExpression ofNoInterest(uR"((^|/)(\.[^/]+|node_modules)(/|$))"_s);
    QHash<QString, SourceTreePtr> trees = checkout.outsideTrees;
    trees.insert(checkout.folder, checkout.tree);
    QSet<QString> paths;
    for (const auto &[top, tree] : trees.asKeyValueRange()) {
        for (const QString &folder : tree->folders()) {
            if (!folder.contains(ofNoInterest))
                paths.insert(childPath(top, folder));
        }
        for (const auto &[path, file] : tree->files().asKeyValueRange()) {
            if (file->wasRead() || baseName(path) == u".gitignore")
                paths << childPath(top, path) << childPath(top, parentPath(path));
        }
    }
    // A commit or a fetch may move the ref that it is compared with.
    for (const QString &name : {u"/.git/logs/HEAD"_s, u"/.git/FETCH_HEAD"_s}) {
        if (const QString path = gitTopOf(checkout.folder).value_or(checkout.folder) + name; QFile::exists(path))
            paths.insert(path);
    }
    return paths;
}

/// Whether something was saved between being read and being watched.
bool isOutdated(const Checkout &checkout, const StopToken &stop)
{
    const Result<SourceTree> now = checkout.listFiles(stop);
    if (!now || now->files().size() != checkout.tree->files().size())
        return now.has_value();
    return std::ranges::any_of(checkout.tree->files(), [&](const SourceFilePtr &before) {
        const SourceFilePtr after = now->file(before->origin());
        if (!after || stop.stop_requested())
            return true;
        return before->wasRead() && !before->standsFor(*after) && before->digest() != after->digest();
    });
}

} // namespace

LiveCheckout::LiveCheckout(Target target, const BuildOptions &options)
    : m_target(std::move(target))
    , m_renderer(std::make_shared<Renderer>(options))
{
    // Editors save in several steps, and Git switches branches a file at a time.
    m_settle.setSingleShot(true);
    m_settle.setInterval(15ms);
    const auto schedule = [this] {
        emit fileSaved();
        if (!m_settle.isActive())
            m_settle.start();
    };
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, schedule);
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, schedule);
    connect(&m_settle, &QTimer::timeout, this, &LiveCheckout::refresh);
    m_renderer->onFetch = [this](qsizetype ended, qsizetype total) {
        m_fetchProgress = {ended, total};
        emit changed();
    };
    refresh();
}

LiveCheckout::~LiveCheckout()
{
    m_renderer->onFetch = {};
}

void LiveCheckout::setBase(const QString &ref)
{
    if (std::exchange(m_base, ref) == ref)
        return;
    m_diff = {};
    refresh();
}

void LiveCheckout::setClusterCrds(ClusterCrds *crds)
{
    m_clusterCrds = crds;
    if (crds) {
        connect(crds, &ClusterCrds::grown, &m_settle, qOverload<>(&QTimer::start));
        crds->askFor(m_report);
    }
    if (!m_renderer->clusterCrds.isEmpty())
        m_settle.start();
}

void LiveCheckout::refetch()
{
    m_renderer->forgetFetches();
    refresh();
}

void LiveCheckout::refresh()
{
    m_scope = std::make_unique<Scope>();
    renderAndCompare(m_scope->token());
}

void LiveCheckout::cancel()
{
    m_scope.reset();
    m_isRendering = false;
    m_caveat = tr("The render was stopped, so this may be incomplete or out of date.");
    emit changed();
}

Task<> LiveCheckout::renderAndCompare(StopToken stop)
{
    m_isRendering = true;
    m_progress = {};
    m_fetchProgress = {};
    emit changed();
    const auto open = [target = m_target, earlier = m_checkout.value_or(Checkout()), stop] {
        Result<Checkout> checkout = Checkout::open(target, stop);
        if (checkout)
            checkout->keepUnchanged(earlier);
        return checkout;
    };
    const std::optional<Result<Checkout>> opened = co_await onWorker(open, stop);
    if (!opened)
        co_return;
    m_checkout = *opened;
    m_caveat.clear();
    if (*opened) {
        const Checkout checkout = **opened;
        m_renderer->clusterCrds = m_clusterCrds ? m_clusterCrds->known() : QList<Manifest>();
        m_renderer->silence = m_report.rows.isEmpty() ? 0ms : 400ms;
        const auto onProgress = [this](const Report &partial) { showProgress(partial); };
        const Result<Report> report = co_await m_renderer->render(checkout, {}, onProgress, stop);
        if (stop.stop_requested())
            co_return;
        m_report = report.value_or(Report());
        if (!report)
            m_checkout = failure(report.error());
        if (m_clusterCrds)
            m_clusterCrds->askFor(m_report);
        emit changed();
        co_await watch(checkout, stop);
        const Result<RenderDiff> diff = co_await compare(checkout, stop);
        if (stop.stop_requested())
            co_return;
        m_diff = diff;
    }
    m_isRendering = false;
    emit changed();
}

Task<Result<Report>> LiveCheckout::renderBase(Checkout checkout, StopToken stop)
{
    if (!m_base.startsWith(u"./"))
        co_return co_await m_renderer->renderSide(checkout, m_base, stop);
    const QString entry = confinedPath(m_base);
    if (!checkout.tree->isFolder(entry))
        co_return failure(Error::Kind::NotFound, tr("The checkout has no folder %1.").arg(m_base));
    const auto move = [checkout, entry, stop] { return checkout.withEntry(entry, stop); };
    const std::optional<Checkout> other = co_await onWorker(move, stop);
    if (!other)
        co_return cancelled();
    co_return co_await m_renderer->renderSide(*other, {}, stop);
}

Task<Result<RenderDiff>> LiveCheckout::compare(Checkout checkout, StopToken stop)
{
    if (m_base.isEmpty())
        co_return RenderDiff();
    const Result<Report> base = co_await renderBase(checkout, stop);
    if (!base)
        co_return failure(base.error());
    Result<Report> resumed = m_report;
    if (std::ranges::contains(m_report.rows, State::Suspended, &Row::state))
        resumed = co_await m_renderer->renderSide(checkout, {}, stop);
    if (!resumed)
        co_return failure(resumed.error());
    const auto work = [base = *base, report = *resumed, stop] {
        return Result<RenderDiff>(RenderDiff::between(base, report, stop));
    };
    co_return (co_await onWorker(work, stop)).value_or(cancelled());
}

Task<> LiveCheckout::watch(Checkout checkout, StopToken stop)
{
    const auto list = [checkout] { return pathsToWatch(checkout); };
    const std::optional<QSet<QString>> wanted = co_await onWorker(list, stop);
    if (!wanted)
        co_return;
    const QStringList watchedList = m_watcher.files() + m_watcher.directories();
    const QSet<QString> watched(watchedList.cbegin(), watchedList.cend());
    if (const QSet<QString> gone = watched - *wanted; !gone.isEmpty())
        m_watcher.removePaths(gone.values());
    const QSet<QString> fresh = *wanted - watched;
    if (!fresh.isEmpty() && !m_watcher.addPaths(fresh.values()).isEmpty())
        m_caveat = tr("Some files cannot be watched, so saving them will not render again.");

    const auto check = [checkout, stop] { return isOutdated(checkout, stop); };
    if ((co_await onWorker(check, stop)).value_or(false))
        m_settle.start();
}

void LiveCheckout::showProgress(Report partial)
{
    const QList<const Row *> listed = partial.listedWithMakers();
    m_progress = {listed.size() - std::ranges::count(listed, State::Pending, &Row::state), listed.size()};
    // Until it is final, a render knows too little to take anything away.
    for (const Row &row : std::as_const(m_report.rows)) {
        const Row now = partial.rows.value(row.id);
        if (now.state == State::Pending || (now.isMaker() && now.state == State::Ready && row.state == State::Ready))
            partial.rows.insert(row.id, row);
    }
    m_report = partial;
    emit changed();
}

} // namespace Pilothouse::Flux
