#include "core/kube/signin/promptturn.h"

#include <QFileInfo>
#include <QTimer>

namespace Pilothouse {

namespace {

/// A prompt that is ignored for so long no longer holds up the others.
constexpr std::chrono::seconds longestTurn{60};

QList<PromptTurn *> &promptLine()
{
    static QList<PromptTurn *> line;
    return line;
}

} // namespace

PromptTurn::PromptTurn(const ExecConfig &plugin)
{
    // interactiveMode says nothing of this: a plugin that opens a browser needs no terminal.
    static const QStringList silent{u"aws"_s, u"aws-iam-authenticator"_s, u"gke-gcloud-auth-plugin"_s, u"doctl"_s};
    if (!silent.contains(QFileInfo(plugin.command).fileName()))
        promptLine().append(this);
    const auto limit = [this] { QTimer::singleShot(longestTurn, this, &PromptTurn::leave); };
    connect(this, &PromptTurn::came, this, limit);
    if (hasCome())
        limit();
}

PromptTurn::~PromptTurn()
{
    leave();
}

void PromptTurn::leave()
{
    const bool wasFirst = promptLine().value(0) == this;
    if (promptLine().removeOne(this) && wasFirst && !promptLine().isEmpty())
        emit promptLine().first() -> came();
}

bool PromptTurn::hasCome() const
{
    return promptLine().indexOf(this) <= 0;
}

} // namespace Pilothouse
