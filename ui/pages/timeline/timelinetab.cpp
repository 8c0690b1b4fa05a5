#include "ui/pages/timeline/timelinetab.h"

#include "core/session/session.h"
#include "ui/pages/repository/repository.h"
#include "ui/pages/timeline/timelinetext.h"
#include "ui/tabs/detailtext.h"

#include <QVBoxLayout>

namespace Pilothouse {

TimelineTab::TimelineTab(Session &session, Repository &repository)
    : m_session(session)
    , m_repository(repository)
    , m_text(new DocumentView(u"timeline"_s, tr("Timeline")))
{
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_text);
    setFocusProxy(m_text);
    connect(&session.timeline(), &Timeline::Recorder::recorded, this, [this] {
        if (!m_moments.isEmpty())
            reload();
    });
    connect(m_text, &DocumentView::linkClicked, this, [this](const QVariant &link) {
        if (const auto *turn = get_if<Flux::Turn>(&link)) {
            m_comparing = std::make_unique<Scope>();
            compare(*turn, m_comparing->token());
        } else {
            emit linkClicked(link);
        }
    });
}

void TimelineTab::clear()
{
    m_comparing.reset();
    m_comparison.clear();
    m_moments.clear();
    m_turn.reset();
    m_text->setParagraphs(remark(tr("Looking…")));
}

Task<> TimelineTab::load(StopToken stop)
{
    Incidents::Tracer &tracer = m_session.tracer();
    tracer.start();
    if (!co_await until(&tracer, &Incidents::Tracer::changed, [&tracer] { return tracer.isComplete(); }, stop))
        co_return;
    const Timeline::Cast cast = co_await Timeline::Cast::of(&m_session.cluster(), tracer.map(), shown(), stop);
    if (stop.stop_requested())
        co_return;
    const Timeline::Recorder::Filter isWanted = [cast](const Moment &moment) { return cast.includes(moment.object); };
    const auto excerpt = co_await m_session.timeline().read(Timeline::Archive::maxAge, isWanted, stop);
    if (stop.stop_requested())
        co_return;
    if (const auto turn = Flux::Turn::find(excerpt.moments, cast); turn != m_turn) {
        m_turn = turn;
        m_comparison.clear();
    }
    m_moments = describeTimeline(excerpt, true);
    present();
}

Task<> TimelineTab::compare(Flux::Turn turn, StopToken stop)
{
    m_comparison = remark(tr("Rendering both…"));
    present();
    const std::optional<Repository::Opened> opened = co_await m_repository.whenOpened(stop);
    Result<Flux::Regression> regression = failureAt(tr("Open its repository (Ctrl+O) to see the commits."));
    if (opened)
        regression = co_await Flux::Regression::of(opened->renderer, opened->checkout, turn, stop);
    if (stop.stop_requested())
        co_return;
    m_comparison = describeRegression(regression);
    present();
}

void TimelineTab::present()
{
    QList<Paragraph> text;
    if (m_turn) {
        text = heading(tr("Last good and first bad"));
        text.append({{{m_turn->text()}}});
        text.append(
            {{{tr("Show the commits, and what they change"), Span::Style::Link, QVariant::fromValue(*m_turn)}}});
    }
    m_text->setParagraphs(text + m_comparison + m_moments);
}

} // namespace Pilothouse
