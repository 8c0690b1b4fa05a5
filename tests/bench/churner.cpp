// Usage: churner FOLDER SECONDS RATE. Changes that many pods a second in the control plane of that folder. Of every ten
// changes, one deletes a pod, one makes its successor under a new name, and eight give a pod a new address and
// readiness.
//
// It writes to etcd, and the API server serves the changes from there. Taking that many writes itself, the API server
// needs more than a core, and on a small machine its watches fall seconds behind.

#include "core/kube/transport/transport.h"
#include "tests/bench/figures.h"
#include "tests/support/testing.h"

#include <QUuid>

namespace {

/// As etcd holds it, with marks for what varies.
QByteArray modelFrom(QJsonObject pod)
{
    QJsonObject metadata = pod["metadata"].toObject();
    metadata["namespace"] = "@namespace";
    metadata["name"] = "@name";
    metadata["uid"] = "@uid";
    metadata.remove("resourceVersion");
    pod["metadata"] = metadata;

    QJsonObject status = pod["status"].toObject();
    status["podIP"] = "@address";
    status["podIPs"] = QJsonArray{QJsonObject{{"ip", "@address"}}};
    status["conditions"] = QJsonArray{QJsonObject{{"type", "Ready"}, {"status", "@ready"}}};
    pod["status"] = status;
    pod["apiVersion"] = "v1";
    pod["kind"] = "Pod";
    return QJsonDocument(pod).toJson(QJsonDocument::Compact);
}

class Churner
{
public:
    Churner(const ContextConfig &etcd, const QJsonArray &pods)
        : m_transport(etcd)
        , m_credentials{{}, etcd.user.certificate.load().value(), etcd.user.key.load().value(), {}}
        , m_model(modelFrom(pods.first().toObject()))
    {
        for (const QJsonValue pod : pods) {
            const Object object({}, pod.toObject());
            m_pods.append({object.id.namespaceName.toUtf8(), object.id.name.toUtf8(), object.uid.toUtf8()});
        }
    }

    Task<> run(std::chrono::seconds length, int rate)
    {
        const std::chrono::microseconds spacing = std::chrono::microseconds(1s) / rate;
        std::println("ready");
        std::fflush(stdout);
        Clock &clock = Clock::system();
        const Instant start = clock.steady();
        // etcd cannot sync its log more often than this.
        const int batchSize = std::max(rate / 200, 1);
        for (qint64 sent = 0; sent * spacing < length;) {
            const auto pause = std::chrono::floor<Duration>(start + (sent * spacing) - clock.steady());
            co_await sleepFor(clock, std::max(0ms, pause), {});
            QByteArrayList changes;
            while (changes.size() < batchSize)
                changes.append(change(sent++));
            write(changes);
        }
        while (m_unanswered > 0)
            co_await sleepFor(clock, 5ms, {});
        const std::chrono::duration<double> spent = clock.steady() - start;
        std::println("{:.0f} changes a second were stored, and {} refused", double(m_stored) / spent.count(),
                     m_refused);
    }

private:
    struct Pod
    {
        QByteArray namespaceName;
        QByteArray name;
        QByteArray uid;
    };

    /// As one operation of a transaction.
    QByteArray change(qint64 number)
    {
        // A stride, so that no pod is changed again before etcd has answered.
        if (number % 10 != 1)
            m_slot = (m_slot + 7919) % m_pods.size();
        Pod &pod = m_pods[m_slot];
        if (number % 10 == 1) {
            pod.uid = QUuid::createUuid().toByteArray(QUuid::WithoutBraces);
            pod.name = "app-" + pod.uid.right(12);
        }
        const QByteArray key = ("/registry/pods/" + pod.namespaceName + '/' + pod.name).toBase64();
        if (number % 10 == 0)
            return R"({"requestDeleteRange": {"key": ")" + key + R"("}})";
        return R"({"requestPut": {"key": ")" + key + R"(", "value": ")" + withNewStatus(pod).toBase64() + R"("}})";
    }

    [[nodiscard]] QByteArray withNewStatus(const Pod &pod) const
    {
        QByteArray json = m_model;
        json.replace("@namespace", pod.namespaceName).replace("@name", pod.name).replace("@uid", pod.uid);
        return json.replace("@address", Stamp::now().toUtf8()).replace("@ready", m_slot % 2 == 0 ? "True" : "False");
    }

    Task<> write(QByteArrayList changes)
    {
        ++m_unanswered;
        const Request request{{"v3", "kv", "txn"}, {}, "POST", R"({"success": [)" + changes.join(',') + "]}"};
        const std::unique_ptr<Exchange> exchange = m_transport.start(request, m_credentials).value();
        const Result<Response> response = co_await exchange->finish({});
        (response && response->status == 200 ? m_stored : m_refused) += changes.size();
        --m_unanswered;
    }

    Transport m_transport;
    Credentials m_credentials;
    QByteArray m_model;
    QList<Pod> m_pods;
    qsizetype m_slot = 0;
    int m_unanswered = 0;
    qsizetype m_stored = 0;
    qsizetype m_refused = 0;
};

} // namespace

int main(int argc, char **argv)
try {
    const QCoreApplication application(argc, argv);
    const QStringList arguments = QCoreApplication::arguments();
    const QString folder = arguments.value(1);
    Result<ContextConfig> config = ContextConfig::fromUntrusted(contentsOf(folder + "/kubeconfig"));
    if (!config || config->name != "sandbox")
        qFatal("That is not the folder of a sandbox.");
    config->server = QUrl(contentsOf(folder + "/etcd-url").trimmed());
    Churner churner(*config, QJsonDocument::fromJson(contentsOf(folder + "/pods.json"))["items"].toArray());
    finish(churner.run(std::chrono::seconds(arguments.value(2).toInt()), arguments.value(3).toInt()));
} catch (const std::exception &fault) {
    qFatal("%s", fault.what());
}
