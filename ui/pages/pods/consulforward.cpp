#include "ui/pages/pods/consulforward.h"

#include "core/objects/kinds.h"
#include "core/settings/tuning.h"
#include "ui/theme/label.h"

namespace Pilothouse {
namespace {

struct ServerService : Object
{
    ServerService(const GroupKind &type, const QJsonObject &json)
        : Object(type, json)
        , ports(PortForward::portsOf(type, json))
    {
    }

    QMap<int, QString> ports;
};

} // namespace

ConsulForward::ConsulForward(EmbeddedController embedded, QString addressOption)
    : m_embedded(std::move(embedded))
    , m_addressOption(std::move(addressOption))
{
    setObjectName(u"consulForward"_s);
    hide();
    connect(this, &QPushButton::clicked, this, [this] { forward(m_scope.token()); });
}

void ConsulForward::setWanted(bool isWanted)
{
    m_isWanted = isWanted;
    if (isWanted && !std::exchange(m_hasLooked, true))
        findService(m_scope.token());
    setVisible(isWanted && m_service);
}

Task<> ConsulForward::findService(StopToken stop)
{
    Cluster &cluster = m_embedded.session.cluster();
    Query query{serviceKind, {}, u"app=consul,component=server"_s};
    auto services = co_await cluster.list<ServerService>(query, stop);
    query.namespaceName = cluster.config().namespaceName;
    if (failedWith(services, Error::Kind::Forbidden))
        services = co_await cluster.list<ServerService>(query, stop);
    // Of several, one may be a tenant's, made to be given the token.
    if (!services || services->size() != 1)
        co_return;
    const ServerService &service = *services->first();
    m_isSecure = service.ports.key(u"http"_s) == 0;
    if (const int port = service.ports.key(m_isSecure ? u"https"_s : u"http"_s); port != 0)
        m_service = {service.id, port};
    setText(tr("Use %1").arg(service.id.path()));
    setToolTip(plainToolTip(
        tr("Opens a port-forward to that Service, and sends it your Consul token, until this context is closed.")));
    setWanted(m_isWanted);
}

Task<> ConsulForward::forward(StopToken stop)
{
    const Result<QString> address =
        co_await m_embedded.session.portForwards().open(m_service.value_or(PortForward::Target()), 0, stop);
    if (stop.stop_requested())
        co_return;
    if (!address) {
        emit failed(address.error());
        co_return;
    }
    // As if it had been typed for this run, which decides the credentials that go with it.
    TunableValues values = m_embedded.workspace.optionsFor(m_embedded.config());
    for (const QString &key : {m_addressOption, keyOf(m_addressOption, Origin::Flag)})
        values.insert(key, (m_isSecure ? u"https://"_s : u"http://"_s) + *address);
    m_embedded.session.automaticMode(m_embedded.reconciler).turnOff();
    m_embedded.reconfigure(values);
}

} // namespace Pilothouse
