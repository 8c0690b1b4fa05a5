#include "ui/pages/release/releasetab.h"

#include "controllers/kustomizations/installed/nextchart.h"
#include "controllers/kustomizations/installed/upgrade.h"
#include "ui/pages/release/releasetext.h"
#include "ui/pages/repository/repository.h"
#include "ui/tabs/detailtext.h"
#include "ui/theme/label.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QComboBox>
#include <QPushButton>

namespace Pilothouse {

ReleaseTab::ReleaseTab(Session &session, Repository &repository)
    : m_session(session)
    , m_repository(repository)
    , m_sections(new QButtonGroup(this))
    , m_from(new QComboBox)
    , m_to(new QComboBox)
    , m_comparisonBar(makeComparisonBar())
    , m_upgradeSource(new QComboBox)
    , m_text(new DocumentView(u"release"_s, tr("Release")))
{
    auto *sections = new QHBoxLayout;
    sections->setSpacing(2);
    for (const QString &label : {tr("Revisions"), tr("Values"), tr("Objects"), tr("Drift"), tr("Upgrade")}) {
        auto *button = new QPushButton(label);
        button->setObjectName(u"show"_s + label);
        button->setProperty("segment", true);
        button->setCheckable(true);
        m_sections->addButton(button, sections->count());
        sections->addWidget(button);
    }
    sections->addStretch();
    m_sections->button(Revisions)->setChecked(true);
    m_upgradeSource->setObjectName(u"upgradeSource"_s);
    m_upgradeSource->setAccessibleName(tr("What to upgrade to"));
    m_upgradeSource->addItems({tr("As the checkout has it"), tr("As the cluster's HelmRelease has it")});

    auto *controls = new QVBoxLayout;
    controls->setContentsMargins(12, 8, 12, 0);
    controls->addLayout(sections);
    controls->addWidget(m_comparisonBar);
    controls->addWidget(m_upgradeSource);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(controls);
    layout->addWidget(m_text, 1);

    connect(m_sections, &QButtonGroup::idClicked, this, &ReleaseTab::startOver);
    connect(m_upgradeSource, &QComboBox::activated, this, &ReleaseTab::startOver);
    connect(m_text, &DocumentView::linkClicked, this, &ObjectTab::linkClicked);
    connect(&repository, &Repository::changed, this, [this] {
        const Flux::LiveCheckout *checkout = m_repository.checkout();
        if (m_sections->checkedId() == Upgrade && (!checkout || !checkout->isBusy()))
            reload();
    });
}

QWidget *ReleaseTab::makeComparisonBar()
{
    m_from->setObjectName(u"fromRevision"_s);
    m_from->setAccessibleName(tr("Earlier revision"));
    m_to->setObjectName(u"toRevision"_s);
    m_to->setAccessibleName(tr("Later revision"));
    auto *bar = new QWidget;
    auto *layout = new QHBoxLayout(bar);
    layout->setContentsMargins(4, 6, 0, 0);
    layout->addWidget(new Label(tr("Compare"), Label::Tone::Muted));
    layout->addWidget(m_from, 1);
    layout->addWidget(new Label(tr("with"), Label::Tone::Muted));
    layout->addWidget(m_to, 1);
    for (const QComboBox *choice : {m_from, m_to}) {
        connect(choice, &QComboBox::activated, this, [this] {
            m_hasChosenRevisions = true;
            reload();
        });
    }
    return bar;
}

bool ReleaseTab::suits(const ObjectId &id) const
{
    return id.type == Flux::helmReleaseKind;
}

void ReleaseTab::clear()
{
    m_hasChosenRevisions = false;
    m_from->clear();
    m_to->clear();
    // Resuming applies what the cluster has, whatever the checkout holds.
    const Reconciler *own = m_session.reconcilerOf(shown());
    m_upgradeSource->setCurrentIndex(own && own->rows().value(shown()).state == State::Suspended ? FromCluster
                                                                                                 : FromCheckout);
    m_text->setParagraphs(remark(tr("Loading…")));
    showControls();
}

void ReleaseTab::startOver()
{
    m_text->setParagraphs(remark(tr("Loading…")));
    showControls();
    reload();
}

void ReleaseTab::showControls()
{
    m_comparisonBar->setVisible(m_sections->checkedId() == Revisions && m_from->count() > 1);
    m_upgradeSource->setVisible(m_sections->checkedId() == Upgrade && rowInCheckout());
}

std::optional<Flux::Row> ReleaseTab::rowInCheckout() const
{
    const Flux::LiveCheckout *checkout = m_repository.checkout();
    if (!checkout || checkout->report().rows.value(shown()).missing || !checkout->report().rows.contains(shown()))
        return std::nullopt;
    return checkout->report().rows.value(shown());
}

Task<> ReleaseTab::load(StopToken stop)
{
    const Text text = co_await describe(static_cast<Section>(m_sections->checkedId()), stop);
    if (stop.stop_requested())
        co_return;
    m_text->setParagraphs(text);
    showControls();
}

Task<ReleaseTab::Text> ReleaseTab::describe(Section section, StopToken stop)
{
    const Result<Flux::HelmStorage> storage = co_await Flux::HelmStorage::of(&m_session.cluster(), shown(), stop);
    if (!storage)
        co_return remark(storage.error().text());
    if (section == Revisions)
        co_return co_await describeRevisions(*storage, stop);
    if (section == Upgrade)
        co_return co_await describeUpgrade(*storage, stop);

    const Result<Flux::StoredRelease> revision = co_await storage->read(storage->inForce(), stop);
    if (!revision)
        co_return remark(revision.error().text());
    if (section == Objects) {
        // A failed upgrade has left its objects and its hooks in the cluster.
        const Result<Flux::StoredRelease> latest = co_await storage->read(storage->latest(), stop);
        co_return co_await describeObjects(latest.value_or(*revision), stop);
    }
    const Flux::ValueOrigins origins = co_await Flux::ValueOrigins::of(&m_session, storage->release(), stop);
    if (section == Values)
        co_return describeValues(*revision, origins.describe(*revision));
    const Flux::Drift drift = co_await Flux::Drift::of(&m_session, storage->release(), *revision, origins, stop);
    co_return describeDrift(*revision, drift, m_session.clock().now());
}

Task<ReleaseTab::Text> ReleaseTab::describeRevisions(Flux::HelmStorage storage, StopToken stop)
{
    const Flux::ReleaseHistory history = co_await storage.history(stop);
    if (stop.stop_requested())
        co_return Text();
    offer(history.caveat.isEmpty() ? history.revisions : QList<Flux::ReleaseRevision>());
    const Text list = describeHistory(history, m_session.clock().now());
    if (m_from->count() < 2)
        co_return Text(list);

    const int later = m_to->currentData().toInt();
    const Result<Flux::StoredRelease> before = co_await storage.read(m_from->currentData().toInt(), stop);
    const Result<Flux::StoredRelease> after = co_await storage.read(later, stop);
    if (!before || !after)
        co_return list + remark((before ? after : before).error().text());
    const Flux::ValueOrigins origins = co_await Flux::ValueOrigins::of(&m_session, storage.release(), stop);
    const auto compare = [before, after, origins] {
        return describeDiff(Flux::ReleaseDiff::between(*before, *after, origins));
    };
    const Text diff = (co_await onWorker(compare, stop)).value_or(Text());
    co_return list + heading(tr("From revision %1 to %2").arg(before->number).arg(after->number)) + diff;
}

void ReleaseTab::offer(const QList<Flux::ReleaseRevision> &revisions)
{
    for (QComboBox *choice : {m_from, m_to}) {
        const QVariant chosen = choice->currentData();
        choice->clear();
        for (const Flux::ReleaseRevision &revision : revisions)
            choice->addItem(QString::number(revision.number), revision.number);
        const int usual = choice->count() - (choice == m_from ? 2 : 1);
        choice->setCurrentIndex(m_hasChosenRevisions && choice->findData(chosen) >= 0 ? choice->findData(chosen)
                                                                                      : usual);
    }
}

Task<ReleaseTab::Text> ReleaseTab::describeObjects(Flux::StoredRelease revision, StopToken stop)
{
    QList<ObjectId> ids;
    std::ranges::transform(revision.objects, std::back_inserter(ids), &Flux::Manifest::id);
    const Incidents::Sightings sightings = co_await m_session.tracer().lookAt(ids, stop);
    co_return describeHealth(revision, sightings);
}

Task<ReleaseTab::Text> ReleaseTab::describeUpgrade(Flux::HelmStorage storage, StopToken stop)
{
    if (stop.stop_requested())
        co_return Text();
    m_repository.resume();
    const std::optional<Flux::Row> written =
        m_upgradeSource->currentIndex() == FromCheckout ? rowInCheckout() : std::nullopt;
    if (written && (!written->isRendered() || !written->installation))
        co_return remark(tr("The checkout does not render it. %1").arg(written->message));

    const Flux::BuildOptions options = m_repository.options();
    const Result<Flux::StoredRelease> current = co_await storage.read(storage.inForce(), stop);
    const Flux::ValueOrigins origins = co_await Flux::ValueOrigins::of(&m_session, storage.release(), stop);
    Result<Flux::Row> next = written.value_or(Flux::Row());
    if (!written)
        next = co_await Flux::renderInCluster(&m_session.cluster(), storage.release(), origins.inputs(), options, stop);
    if (!next)
        co_return remark(tr("Its chart cannot be rendered. %1").arg(next.error().text()));

    Flux::ReleaseDiff diff =
        co_await Flux::previewUpgrade(&m_session, *next, current.value_or(Flux::StoredRelease()), origins, stop);
    if (!current && current.error().kind != Error::Kind::NotFound)
        diff.remarks.append(tr("What it would delete is not known. %1").arg(current.error().message));
    const QString lead = written ? tr("What Flux would change if it had this checkout, by server dry run.")
                                 : tr("What Flux would change if it upgraded this release now, by server dry run.");
    co_return remark(lead) + describeDiff(diff);
}

} // namespace Pilothouse
