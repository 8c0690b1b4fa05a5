#include "ui/pages/repository/repository.h"

#include "controllers/kustomizations/checkout/entries.h"
#include "core/base/text.h"
#include "core/session/workspace.h"
#include "ui/pages/repository/editor.h"

#include <QDir>

namespace Pilothouse {

using namespace Flux;

namespace {

constexpr qsizetype maxRecentRepositories = 20;

/// Empty if that repository has not been opened before.
Target lastTargetIn(const QString &folder, const Settings &settings)
{
    const auto recent = std::ranges::find(settings.repositories, folder, &RecentRepository::folder);
    if (recent == settings.repositories.end())
        return {};
    return {recent->entry, recent->root, parseSourceFolders(recent->sources).value_or(QMap<ObjectId, QString>())};
}

void putFirst(const QString &folder, const Target &target, Settings &settings)
{
    RecentRepository latest{folder, target.entry, target.root, {}};
    for (const auto &[id, sourceFolder] : target.sourceFolders.asKeyValueRange())
        latest.sources.append(id.text() + u'=' + sourceFolder);
    settings.repositories.removeIf([&folder](const RecentRepository &recent) { return recent.folder == folder; });
    settings.repositories = QList{latest} + settings.repositories.mid(0, maxRecentRepositories - 1);
}

struct Layout
{
    QString folder;
    QStringList entries;
    bool needsEntry = false;
};

Result<Layout> lookAt(const Target &target, const StopToken &stop)
{
    return Checkout::open(target, stop).transform([&stop](const Checkout &checkout) {
        Layout layout{checkout.folder, {}};
        for (const EntryFolder &entry : findEntries(checkout, stop))
            layout.entries.append(entry.path);
        layout.needsEntry = !entriesOfferedBy(checkout, stop).isEmpty();
        return layout;
    });
}

} // namespace

Repository::Repository(Workspace &workspace, BuildOptions options)
    : m_workspace(workspace)
    , m_options(std::move(options))
{
    connect(this, &Repository::changed, this, &Repository::countFailures);
}

QStringList Repository::recentFolders() const
{
    QStringList folders;
    for (const RecentRepository &recent : m_workspace.settings().repositories)
        folders.append(recent.folder);
    folders.sort();
    return folders;
}

void Repository::open(const Target &target)
{
    close();
    m_opening = std::make_unique<Scope>();
    look(target, m_opening->token());
}

void Repository::resume()
{
    if (const QString last = m_workspace.settings().repositories.value(0).folder;
        m_mayResume && QFileInfo(last).isDir())
        open({last});
}

Task<std::optional<Repository::Opened>> Repository::whenOpened(StopToken stop)
{
    resume();
    const auto isAtRest = [this] { return !m_isOpening && !(m_checkout && m_checkout->isBusy()); };
    if (!co_await until(this, &Repository::changed, isAtRest, stop) || !m_checkout || !m_checkout->checkout())
        co_return std::nullopt;
    co_return Opened{*m_checkout->checkout(), m_checkout->renderer()};
}

void Repository::close()
{
    m_mayResume = false;
    m_opening.reset();
    m_checkout.reset();
    m_folder.clear();
    m_entries.clear();
    m_isOpening = false;
    m_outcome = {};
    emit saved();
    emit changed();
}

Task<> Repository::look(Target target, StopToken stop)
{
    m_isOpening = true;
    emit changed();
    const auto work = [target, stop] { return lookAt(target, stop); };
    const std::optional<Result<Layout>> layout = co_await onWorker(work, stop);
    if (!layout)
        co_return;
    m_isOpening = false;
    if (!*layout) {
        m_outcome = failure(layout->error());
        emit changed();
        co_return;
    }

    m_folder = (*layout)->folder;
    m_entries = (*layout)->entries;
    m_asked = target;
    const Target last = lastTargetIn(m_folder, m_workspace.settings());
    if (m_asked.root.isEmpty() && QFileInfo(last.root).isDir())
        m_asked.root = last.root;
    if (m_asked.sourceFolders.isEmpty()) {
        m_asked.sourceFolders = last.sourceFolders;
        m_asked.sourceFolders.removeIf([](const auto entry) { return !QFileInfo(entry.value()).isDir(); });
    }
    if (!(*layout)->needsEntry)
        chooseEntry(QDir(target.entry).canonicalPath());
    else if (QFileInfo(last.entry).isDir())
        chooseEntry(last.entry);
    else if (m_entries.size() == 1)
        chooseEntry(m_entries.first());
    else
        emit changed();
}

void Repository::chooseEntry(const QString &path)
{
    m_asked.entry = QDir::cleanPath(QDir(m_folder).filePath(path));
    start(m_asked);
}

void Repository::reopen(const Target &target, const BuildOptions &options)
{
    m_asked = target;
    m_options = options;
    start(m_asked);
}

void Repository::start(const Target &target)
{
    m_checkout = std::make_unique<LiveCheckout>(target, m_options);
    m_checkout->setBase(m_base);
    m_checkout->setClusterCrds(m_clusterCrds);
    connect(m_checkout.get(), &LiveCheckout::changed, this, &Repository::changed);
    connect(m_checkout.get(), &LiveCheckout::changed, this, &Repository::remember);
    connect(m_checkout.get(), &LiveCheckout::fileSaved, this, &Repository::saved);
    emit saved();
    emit changed();
}

void Repository::setClusterCrds(ClusterCrds *crds)
{
    m_clusterCrds = crds;
    if (m_checkout)
        m_checkout->setClusterCrds(crds);
}

void Repository::setBase(const QString &ref)
{
    m_base = ref;
    if (m_checkout)
        m_checkout->setBase(ref);
}

void Repository::remember()
{
    const Result<Checkout> &checkout = m_checkout->checkout();
    if (!checkout || m_checkout->report().rows.isEmpty())
        return;
    Target target{m_asked.entry};
    if (checkout->isRootGuessed || !m_asked.root.isEmpty())
        target.root = checkout->absolutePath(checkout->root);
    for (const auto &[id, folder] : checkout->sourceFolders.asKeyValueRange())
        target.sourceFolders.insert(id, checkout->absolutePath(folder));
    if (std::exchange(m_remembered, target) == target)
        return;
    if (const Result<> saved = m_workspace.changeSettings(std::bind_front(putFirst, m_folder, target)); !saved)
        emit failed(saved.error());
}

void Repository::countFailures()
{
    const Report report = m_checkout ? m_checkout->report() : Report();
    const QList<const Row *> rows = report.listedWithMakers();
    const auto count = static_cast<int>(std::ranges::count_if(rows, isFailing, &Row::state));
    const bool isKnown = count > 0 || (!rows.isEmpty() && !std::ranges::contains(rows, State::Pending, &Row::state));
    m_failureCount = isKnown ? std::optional(count) : std::nullopt;
}

void Repository::openInEditor(const Location &location)
{
    if (!m_checkout || !m_checkout->checkout())
        return;
    const QString file = m_checkout->checkout()->absolutePath(location.file);
    if (!QFileInfo::exists(file)) {
        emit failed(Error{Error::Kind::NotFound, tr("%1 is not on this machine.").arg(oneLine(location.file)),
                          tr("It may be in a source that was fetched.")});
        return;
    }
    const QString editor = m_workspace.optionsFor({}).value(u"editor"_s);
    if (const Result<> opened = Pilothouse::openInEditor(editor, file, location.line); !opened)
        emit failed(opened.error());
}

} // namespace Pilothouse
