#include "ui/pages/timeline/timelinepage.h"

#include "controllers/kustomizations/objects/moments.h"
#include "core/session/session.h"
#include "ui/pages/timeline/timelinetext.h"
#include "ui/table/rowfilter.h"
#include "ui/tabs/detailtext.h"

#include <QBoxLayout>
#include <QLineEdit>

namespace Pilothouse {

TimelinePage::TimelinePage(Session &session)
    : Page(name, tr("Timeline"))
    , m_session(session)
    , m_text(new DocumentView(u"clusterTimeline"_s, tr("Timeline")))
{
    addToggle(u"changesOnly"_s, tr("Changes only"), [this](bool isOn) {
        m_showsWarnings = !isOn;
        m_throttle.request();
    })->setToolTip(tr("Leaves out warnings and states"));
    header()->addStretch();
    body()->addWidget(m_text, 1);
    m_text->setParagraphs(remark(tr("Looking…")));

    connect(filter(), &QLineEdit::textChanged, this, [this] { m_throttle.request(); });
    connect(&session.timeline(), &Timeline::Recorder::recorded, this, [this] {
        if (isVisible())
            m_throttle.request();
    });
    connect(m_text, &DocumentView::linkClicked, this, [this](const QVariant &link) {
        // The journal names no group.
        auto id = link.value<ObjectId>();
        const QList<ApiResource> served = m_session.cluster().discovery().known();
        const auto own = std::ranges::find(served, id.type.kind, [](const ApiResource &any) { return any.type.kind; });
        if (own != served.end() && !std::ranges::contains(served, id.type, &ApiResource::type))
            id.type = own->type;
        emit objectRequested(id);
    });
}

void TimelinePage::setNamespace(const QString &namespaceName)
{
    m_namespace = namespaceName;
    if (m_hasLoaded)
        m_throttle.request();
}

Task<> TimelinePage::load(StopToken stop)
{
    // One that is under way is not given up, or a busy cluster would never let any end.
    m_isOutdated = m_isLoading;
    if (std::exchange(m_isLoading, true))
        co_return;
    const Timeline::Recorder::Filter isWanted = [words = RowFilter{m_namespace, filter()->text()},
                                                 showsWarnings = m_showsWarnings](const Moment &moment) {
        const Node node{moment.object, State::Ready, moment.kindName() + u' ' + Flux::textOf(moment)};
        const bool isEffect = moment.kind == Moment::Kind::Warning || moment.kind == Moment::Kind::State;
        return (showsWarnings || !isEffect) && words.isInNamespace(node) && words.matches(node);
    };
    const auto excerpt = co_await m_session.timeline().read(Timeline::Archive::maxAge, isWanted, stop);
    if (stop.stop_requested())
        co_return;
    m_text->setParagraphs(describeTimeline(excerpt, false));
    m_isLoading = false;
    m_hasLoaded = true;
    if (m_isOutdated)
        m_throttle.request();
}

} // namespace Pilothouse
