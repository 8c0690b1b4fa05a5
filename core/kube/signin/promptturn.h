#pragma once

#include "core/base/async.h"
#include "core/kube/config/kubeconfig.h"

namespace Pilothouse {

/// A place in the line of credential plugins that may open a browser or show a code, so that those come one at a time.
class PromptTurn : public QObject
{
    Q_OBJECT

public:
    /// A plugin that is known never to ask need not stand in line.
    explicit PromptTurn(const ExecConfig &plugin);
    ~PromptTurn() override;
    Q_DISABLE_COPY_MOVE(PromptTurn)

    [[nodiscard]] bool hasCome() const;

signals:
    void came();

private:
    void leave();
};

} // namespace Pilothouse
