#pragma once

#include "core/runtime/writing/journal.h"
#include "core/session/session.h"
#include "tests/support/kubelet/kubeletstandin.h"

/// Plays scheduler and kubelet for the sandbox's workloads: it binds their pods, gives them a status and a log, and
/// lets them go when they are deleted. A pod that nothing owns keeps the status that the sample gives it.
///
/// The ConfigMap kube-system/crashing-images holds the last words of each image that crashes, under "name.tag".
class SandboxNode
{
public:
    SandboxNode(const Pilothouse::ContextConfig &config, KubeletStandIn &kubelet);

private:
    struct Pod;

    class Greeter : public HttpStandIn
    {
    protected:
        QByteArray respond(const Request &request) override;
    };

    Pilothouse::Task<> run(Pilothouse::StopToken stop);
    [[nodiscard]] std::optional<Pilothouse::Step> nextStepFor(const Pod &pod, const QString &lastWords);
    void chatter(const Pod &pod);

    KubeletStandIn &m_kubelet;
    Greeter m_greeter;
    Pilothouse::Journal m_journal{{}}; ///< Never written to.
    Pilothouse::Session m_session;
    Pilothouse::Scope m_scope;
};
