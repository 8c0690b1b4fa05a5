#include "tests/support/kubelet/sandboxnode.h"

#include "core/objects/kinds.h"

#include <QJsonArray>
#include <QProcess>
#include <QRandomGenerator>

using namespace Pilothouse;

namespace {

/// The product has no way to end a grace period, and needs none.
void removeAtOnce(const ObjectId &pod)
{
    QProcess kubectl;
    kubectl.start("kubectl", {"delete", "pod", "--force", "--wait=false", "--namespace", pod.namespaceName, pod.name});
    kubectl.waitForFinished();
}

} // namespace

struct SandboxNode::Pod : Object
{
    Pod(const GroupKind &type, const QJsonObject &json)
        : Object(type, json)
        , isOwned(json[u"metadata"][u"ownerReferences"].isArray())
        , isBound(json[u"spec"][u"nodeName"].isString())
        , phase(json[u"status"][u"phase"].toString())
        , container(json[u"spec"][u"containers"][0][u"name"].toString())
        , image(json[u"spec"][u"containers"][0][u"image"].toString())
    {
    }

    [[nodiscard]] QString logName() const { return id.path() + '/' + container; }

    [[nodiscard]] QJsonObject statusOnceStarted(bool crashes) const
    {
        const QString now = timeText(Clock::system().now());
        QJsonObject own{{"name", container},
                        {"image", image},
                        {"imageID", ""},
                        {"ready", !crashes},
                        {"restartCount", crashes ? 5 : 0}};
        own["state"] = QJsonObject{{"running", QJsonObject{{"startedAt", now}}}};
        if (crashes) {
            own["state"] = QJsonObject{{"waiting", QJsonObject{{"reason", "CrashLoopBackOff"}}}};
            own["lastState"] = QJsonObject{{"terminated", QJsonObject{{"reason", "Error"}, {"exitCode", 1}}}};
        }
        const QJsonObject ready{{"type", "Ready"}, {"status", crashes ? "False" : "True"}, {"lastTransitionTime", now}};
        return {{"phase", "Running"}, {"conditions", QJsonArray{ready}}, {"containerStatuses", QJsonArray{own}}};
    }

    bool isOwned;
    bool isBound;
    QString phase;
    QString container;
    QString image;
};

QByteArray SandboxNode::Greeter::respond(const Request & /*request*/)
{
    return answer(200, "Hello from a pod in the sandbox.\n");
}

SandboxNode::SandboxNode(const ContextConfig &config, KubeletStandIn &kubelet)
    : m_kubelet(kubelet)
    , m_session(config, m_journal, {})
{
    kubelet.portMap = [this](const QString & /*pod*/, int /*port*/) { return m_greeter.port(); };
    m_session.gate().setLocked(false);
    run(m_scope.token());
}

/// At a pace at which a rollout can be watched.
Task<> SandboxNode::run(StopToken stop)
{
    const Store<Pod> pods = m_session.cluster().watch<Pod>({podKind});
    const WriteOrigin unjournalled{"stand-in", WriteOrigin::Trigger::Heartbeat};
    while (co_await sleepFor(Clock::system(), 500ms, stop)) {
        const auto all = pods.all();
        const auto crashing =
            co_await m_session.cluster().fetch({configMapKind, "kube-system", "crashing-images"}, stop);
        for (const auto &pod : all) {
            const QString key = pod->image.section('/', -1).replace(':', '.');
            const QString lastWords = crashing.value_or(QJsonObject()).value("data")[key].toString();
            if (pod->deleting)
                removeAtOnce(pod->id);
            else if (const std::optional<Step> step = nextStepFor(*pod, lastWords))
                co_await m_session.gate().write(*step, unjournalled, stop);
            else if (pod->phase == "Running" && lastWords.isEmpty())
                chatter(*pod);
        }
    }
}

std::optional<Step> SandboxNode::nextStepFor(const Pod &pod, const QString &lastWords)
{
    Step step{.target = pod.id, .reason = {}, .subresource = "status"};
    if (!pod.isOwned || pod.phase == "Running")
        return std::nullopt;
    if (!pod.isBound) {
        const QJsonObject binding{{"target", QJsonObject{{"name", "worker-1"}}}};
        return Step{Verb::Create, {{{}, "Binding"}, pod.id.namespaceName, pod.id.name}, {}, {}, binding};
    }
    if (!lastWords.isEmpty()) {
        // While a container waits to be restarted, the kubelet serves its last run as the current one too.
        const QByteArrayList lines = lastWords.trimmed().toUtf8().split('\n');
        m_kubelet.logs.add(pod.logName(), lines);
        m_kubelet.logs.restart(pod.logName());
        m_kubelet.logs.add(pod.logName(), lines);
    }
    step.after["status"] = pod.statusOnceStarted(!lastWords.isEmpty());
    return step;
}

void SandboxNode::chatter(const Pod &pod)
{
    const int roll = QRandomGenerator::global()->bounded(40);
    if (roll >= 10)
        return;
    const QJsonObject line{{"level", roll == 0 ? "warn" : "info"},
                           {"msg", roll == 0 ? "slow request" : "request served"},
                           {"path", QStringList{"/", "/cart", "/search"}.at(roll % 3)},
                           {"ms", roll == 0 ? 1840 : 7 * roll}};
    m_kubelet.logs.add(pod.logName(), {QJsonDocument(line).toJson(QJsonDocument::Compact)});
}
