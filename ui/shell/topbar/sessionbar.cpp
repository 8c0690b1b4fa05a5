#include "ui/shell/topbar/sessionbar.h"

#include "core/base/text.h"
#include "ui/containers/forwardsbutton.h"
#include "ui/shell/topbar/namespacepicker.h"
#include "ui/shell/topbar/statustext.h"
#include "ui/widgets/lockbutton.h"

#include <QBoxLayout>

namespace Pilothouse {

SessionBar::SessionBar(Session &session, Workspace &workspace, const QString &namespaceName)
    : m_session(session)
    , m_namespace(new NamespacePicker(session.cluster(), namespaceName))
    , m_connection(new Label)
    , m_identity(new Label({}, Label::Tone::Muted))
    , m_lock(new LockButton(session, workspace))
{
    const ContextConfig &config = session.cluster().config();
    m_connection->setObjectName(u"connection"_s);
    m_connection->setToolTip(plainToolTip(config.server.toString()));
    m_identity->setObjectName(u"identity"_s);

    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(14);
    layout->addWidget(m_namespace);
    layout->addWidget(m_connection);
    if (config.cluster.skipTlsVerify || config.server.scheme() != u"https") {
        auto *badge =
            new Label(config.cluster.skipTlsVerify ? tr("TLS not verified") : tr("Not encrypted"), Label::Tone::Bad);
        badge->setObjectName(u"insecure"_s);
        layout->addWidget(badge);
    }
    layout->addStretch();
    layout->addWidget(new ForwardsButton(session.portForwards()));
    layout->addWidget(m_identity);
    layout->addWidget(m_lock);
}

void SessionBar::refresh()
{
    const auto [text, tone] = connectionSummary(m_session);
    m_connection->setText(text);
    m_connection->setTone(tone);
    const QString &identity = m_session.cluster().identity();
    m_identity->showText(identity.isEmpty() ? identity : tr("as %1").arg(oneLine(identity, 60)));
    m_identity->setToolTip(plainToolTip(identity));
}

} // namespace Pilothouse
