#include "ui/pages/fleet/clusterpanel.h"

#include "core/base/text.h"
#include "ui/detail/detailpanel.h"
#include "ui/detail/inspector.h"
#include "ui/detail/objectsummary.h"
#include "ui/shell/topbar/contextcolor.h"
#include "ui/theme/label.h"
#include "ui/widgets/lockbutton.h"

#include <QBoxLayout>

namespace Pilothouse {

namespace {

/// The window's own bar may name another.
void nameClusterUnderActions(const QString &context, DetailPanel &panel)
{
    auto *note = new Label(ClusterPanel::tr("This writes to %1.").arg(oneLine(context)), Label::Tone::Warning);
    note->setObjectName(u"destination"_s);
    note->setContentsMargins(16, 0, 12, 8);
    panel.addUnderActions(note);
}

} // namespace

ClusterPanel::ClusterPanel(Session &session, Workspace &workspace)
    : m_session(session)
    , m_inspector(new Inspector(session, std::bind_front(nameClusterUnderActions, session.cluster().config().name)))
{
    const Cluster &cluster = session.cluster();
    auto *stripe = new QFrame;
    stripe->setFixedHeight(3);
    stripe->setStyleSheet(u"background: "_s
                          + colorNamed(colorNameOf(cluster.config().name, workspace.preferences())).name());
    auto *name = new Label(oneLine(cluster.config().name));
    name->setObjectName(u"clusterName"_s);
    auto *identity = new Label(oneLine(cluster.identity()), Label::Tone::Muted);
    identity->setObjectName(u"clusterIdentity"_s);
    for (Label *label : {name, identity})
        label->makeParagraph();
    auto *lock = new LockButton(session, workspace);
    lock->giveUpShortcut();
    QPushButton *open = makeLinkButton(u"openCluster"_s);
    open->setText(tr("Open in its own window →"));

    QPushButton *retry = makeLinkButton(u"retryCluster"_s);
    retry->setText(tr("Connect again"));

    auto *who = new QVBoxLayout;
    who->setSpacing(2);
    for (QWidget *widget : QWidgetList{name, identity, open, retry})
        who->addWidget(widget);
    auto *strip = new QFrame;
    strip->setObjectName(u"strip"_s);
    auto *line = new QHBoxLayout(strip);
    line->setContentsMargins(16, 8, 12, 6);
    line->addLayout(who, 1);
    line->addWidget(lock, 0, Qt::AlignTop);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(stripe);
    layout->addWidget(strip);
    layout->addWidget(m_inspector, 1);
    m_inspector->refresh();

    connect(&cluster, &Cluster::identified, this,
            [identity, &cluster] { identity->setText(oneLine(cluster.identity())); });
    const auto offerRetry = [retry, &session] {
        const FeedStatus status = session.reconcilers().first()->controller().status();
        retry->setVisible(!status.isLive() && !status.isLoading());
    };
    offerRetry();
    connect(&session, &Session::statusChanged, this, offerRetry);
    connect(retry, &QPushButton::clicked, &session.cluster(), &Cluster::retry);
    connect(open, &QPushButton::clicked, this, &ClusterPanel::windowRequested);
    connect(lock, &LockButton::settingsFailed, this, &ClusterPanel::failed);
    connect(m_inspector, &Inspector::causeClicked, this, &ClusterPanel::present);
    connect(&session.tracer(), &Incidents::Tracer::changed, m_inspector, &Inspector::refresh);
}

void ClusterPanel::present(const ObjectId &id)
{
    if (!id.name.isEmpty() && !m_session.authorityOn(id)) {
        m_session.tracer().start();
        m_session.tracer().follow(id);
    }
    m_inspector->present(id);
}

} // namespace Pilothouse
