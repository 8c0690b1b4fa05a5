#include "ui/pages/kustomizations/applypanel.h"

#include "core/base/text.h"
#include "ui/pages/kustomizations/applychoices.h"
#include "ui/pages/kustomizations/applyconfirmation.h"
#include "ui/pages/kustomizations/applytext.h"
#include "ui/pages/repository/repository.h"
#include "ui/theme/label.h"
#include "ui/widgets/zoombutton.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QPushButton>

namespace Pilothouse {
namespace {

using Member = Flux::Chain::Member;

QPushButton *makeButton(const QString &name, const QString &label)
{
    auto *button = new QPushButton(label);
    button->setObjectName(name);
    return button;
}

} // namespace

ApplyPanel::ApplyPanel(const Flux::LocalApplier &applier, Workspace &workspace, Repository &repository)
    : m_applier(applier)
    , m_title(new Label)
    , m_back(makeButton(u"back"_s, tr("Close")))
    , m_choices(new ApplyChoices(workspace, repository))
    , m_plan(new DocumentView(u"plan"_s, tr("Plan")))
    , m_outcome(new Label)
    , m_busy(new QProgressBar)
    , m_hint(new Label({}, Label::Tone::Muted))
    , m_stop(makeButton(u"cancel"_s, tr("Stop")))
    , m_again(makeButton(u"previewAgain"_s, tr("Preview again")))
    , m_continue(makeButton(u"continueAnyway"_s, tr("Continue anyway")))
    , m_apply(makeButton(u"apply"_s, tr("Apply")))
{
    makeLayout();
    connect(m_back, &QPushButton::clicked, this, &ApplyPanel::dismiss);
    connect(m_choices, &ApplyChoices::changed, this, &ApplyPanel::startPreview);
    connect(m_again, &QPushButton::clicked, this, &ApplyPanel::startPreview);
    connect(m_stop, &QPushButton::clicked, this, [this] { m_scope->stop(); });
    connect(m_apply, &QPushButton::clicked, this, &ApplyPanel::askAndApply);
    connect(m_continue, &QPushButton::clicked, this, [this] {
        m_chain->waive();
        askAndApply();
    });
    connect(&applier.session.gate(), &WriteGate::lockChanged, this, &ApplyPanel::refresh);
    // The plan must not change under a pointer that is on its way to Apply.
    connect(&repository, &Repository::saved, this, [this] {
        m_hasNewerFiles = m_choices->usesCheckout();
        refresh();
    });
}

ApplyPanel::~ApplyPanel()
{
    m_scope.reset();
}

void ApplyPanel::makeLayout()
{
    setMinimumWidth(320);
    m_title->setObjectName(u"name"_s);
    m_outcome->setObjectName(u"outcome"_s);
    m_hint->setObjectName(u"hint"_s);
    for (Label *label : {m_title, m_outcome, m_hint})
        label->makeParagraph();
    m_busy->setRange(0, 0);
    m_busy->setTextVisible(false);
    m_busy->setAccessibleName(tr("Working"));
    m_apply->setProperty("primary", true);

    auto *titleRow = new QHBoxLayout;
    titleRow->addWidget(m_title, 1);
    titleRow->addWidget(m_back, 0, Qt::AlignTop);
    auto *top = new QVBoxLayout;
    top->setContentsMargins(16, 12, 12, 8);
    top->setSpacing(8);
    top->addLayout(titleRow);
    top->addWidget(m_choices);
    auto *bar = new QFrame;
    bar->setObjectName(u"applyBar"_s);
    auto *bottom = new QVBoxLayout(bar);
    bottom->setContentsMargins(16, 10, 16, 14);
    bottom->setSpacing(8);
    for (QWidget *widget : QWidgetList{m_outcome, m_busy, m_hint, m_stop, m_continue, m_again, m_apply})
        bottom->addWidget(widget);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(m_plan, 1);
    new ZoomButton(m_plan);
    layout->addWidget(bar);
}

void ApplyPanel::present(const ObjectId &id, bool withDependencies)
{
    m_id = id;
    m_title->showText(tr("Apply %1 from here").arg(id.name));
    m_choices->reset(withDependencies);
    startPreview();
}

void ApplyPanel::dismiss()
{
    m_scope.reset();
    m_chain.reset();
    emit dismissed();
}

void ApplyPanel::startPreview()
{
    m_scope = std::make_unique<Scope>();
    preview(m_scope->token());
}

Task<> ApplyPanel::preview(StopToken stop)
{
    setFocus();
    m_work = Work::Previewing;
    m_chain.reset();
    m_hasNewerFiles = false;
    m_outcome->setTone(Label::Tone::Normal);
    m_outcome->showText(tr("Rendering, and asking the server for a dry run…"));
    refresh();

    co_await m_applier.load(stop);
    const Result<Flux::Choices> choices = co_await m_choices->take(stop);
    Result<> previewed = choices.transform([](const Flux::Choices &) {});
    if (choices) {
        m_chain = std::make_unique<Flux::Chain>(m_applier, *choices);
        connect(m_chain.get(), &Flux::Chain::changed, this, &ApplyPanel::refresh);
        connect(m_chain.get(), &Flux::Chain::progressed, this, [this](const ObjectId &id, const QString &text) {
            m_outcome->showText(oneLine(id.name + u": "_s + text, 400));
        });
        const QList<ObjectId> targets{m_id};
        previewed = co_await m_chain->preview(targets, stop);
        m_choices->askAbout(*m_chain);
    }
    m_work = Work::None;
    m_isSpent = !previewed;
    m_outcome->setTone(Label::Tone::Bad);
    m_outcome->showText(previewed ? QString() : previewed.error().text());
    refresh();
}

void ApplyPanel::askAndApply()
{
    setFocus();
    const auto start = [this] {
        m_scope = std::make_unique<Scope>();
        apply(m_scope->token());
    };
    const Plan plan = m_chain->plan();
    if (!ApplyConfirmation::isNeededFor(plan)) {
        start();
        return;
    }
    auto *dialog = new ApplyConfirmation(this, plan, m_applier.session.cluster().config().name);
    connect(dialog, &QDialog::accepted, m_chain.get(), start);
    dialog->open();
}

Task<> ApplyPanel::apply(StopToken stop)
{
    m_work = Work::Applying;
    m_outcome->setTone(Label::Tone::Normal);
    m_outcome->showText(tr("Checking that the plan still holds…"));
    const QStringList remotes = ApplyConfirmation::remotesOf(m_chain->plan());
    for (const QString &remote : remotes)
        m_applier.session.gate().setLocked(false, remote);
    refresh();
    co_await m_chain->run(WriteOrigin::Trigger::Click, stop);
    for (const QString &remote : remotes)
        m_applier.session.gate().setLocked(true, remote);

    const QList<Member> &members = m_chain->members();
    const qsizetype done = std::ranges::count(members, Member::Phase::Done, &Member::phase);
    m_work = Work::None;
    m_isSpent = true;
    if (m_chain->paused()) {
        m_outcome->setTone(Label::Tone::Warning);
        m_outcome->showText(tr("Paused at a health check that cannot be evaluated. Continuing goes into the journal."));
    } else {
        m_outcome->setTone(done == members.size() ? Label::Tone::Normal : Label::Tone::Bad);
        m_outcome->showText(tr("%1 of %2 applied.").arg(done).arg(members.size()));
    }
    refresh();
}

QString ApplyPanel::obstacle() const
{
    if (m_hasNewerFiles)
        return tr("The checkout has changed since this preview.");
    if (!m_chain || !m_chain->permission())
        return {};
    if (m_chain->plan().isEmpty())
        return tr("There is nothing to apply.");
    return m_applier.session.gate().isLocked()
               ? tr("The cluster is locked. Unlock it at the top of the window to write.")
               : QString();
}

void ApplyPanel::refresh()
{
    const bool isIdle = m_work == Work::None;
    m_plan->setParagraphs(m_chain ? describeChain(*m_chain) : QList<Paragraph>());
    m_choices->setEnabled(!isApplying());
    m_back->setEnabled(!isApplying());
    m_busy->setHidden(isIdle);
    m_stop->setHidden(isIdle);
    m_again->setVisible(isIdle);
    m_continue->setVisible(isIdle && m_chain && m_chain->paused());
    m_continue->setEnabled(!m_applier.session.gate().isLocked());
    m_hint->showText(isIdle && !m_isSpent ? obstacle() : QString());
    m_apply->setEnabled(isIdle && !m_isSpent && m_chain && m_chain->permission() && obstacle().isEmpty());
}

} // namespace Pilothouse
