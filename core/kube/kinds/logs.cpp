#include "core/kube/kinds/logs.h"

namespace Pilothouse {

Request logRequest(const LogSource &log)
{
    return {.path = {u"api"_s, u"v1"_s, u"namespaces"_s, log.pod.namespaceName, u"pods"_s, log.pod.name, u"log"_s},
            .query = {{u"container"_s, log.container}, {u"previous"_s, log.isPrevious ? u"true"_s : QString()}},
            .accept = "*/*",
            .retries = 1,
            .priority = Request::Priority::User};
}

Task<Result<QString>> fetchLog(Client *client, LogSource log, int lineCount, Secrecy secrecy, StopToken stop)
{
    Request request = logRequest(log);
    request.query.append({{u"tailLines"_s, QString::number(lineCount)}, {u"limitBytes"_s, QString::number(1 << 20)}});
    const Result<Response> response = co_await client->get(request, stop);
    co_return response.transform(
        [&secrecy](const Response &found) { return secrecy.forDisplay(QString::fromUtf8(found.body)); });
}

} // namespace Pilothouse
