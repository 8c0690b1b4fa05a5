#include "ui/shell/topbar/statustext.h"

#include "core/base/text.h"

namespace Pilothouse {
namespace {

QString counterpartSummary(const Reconciler &reconciler)
{
    const QString name = reconciler.info().counterpartName;
    switch (reconciler.controller().counterpart()) {
    case Presence::Alive:
        return u"%1 is running in this cluster"_s.arg(name);
    case Presence::Absent:
        return u"%1 is not running in this cluster"_s.arg(name);
    case Presence::Unknown:
        break;
    }
    return u"Cannot tell whether %1 is running"_s.arg(name);
}

} // namespace

std::pair<QString, Label::Tone> connectionSummary(Session &session)
{
    using Feed = FeedStatus::State;
    if (session.cluster().client().authenticator().state() == Authenticator::State::SigningIn)
        return {u"◌ Signing in"_s, Label::Tone::Muted};
    for (const Reconciler *reconciler : session.reconcilers()) {
        const Feed state = reconciler->controller().status().state;
        if (state == Feed::SignedOut)
            return {u"○ Signed out"_s, Label::Tone::Bad};
        if (state == Feed::Unreachable)
            return {u"○ Not connected"_s, Label::Tone::Bad};
        if (state == Feed::Stale)
            return {u"○ Stale"_s, Label::Tone::Warning};
    }
    if (session.cluster().identity().isEmpty())
        return {u"◌ Connecting"_s, Label::Tone::Muted};
    const auto isLoading = [](const Reconciler *one) {
        return one->isStarted() && one->controller().status().isLoading();
    };
    if (std::ranges::any_of(session.reconcilers(), isLoading))
        return {u"◌ Loading"_s, Label::Tone::Muted};
    return {u"● Live"_s, Label::Tone::Good};
}

QString modeSummary(Session &session, const Reconciler *inView)
{
    QStringList parts;
    for (const AutomaticMode *mode : session.automaticModes()) {
        if (mode->phase() != AutomaticMode::Phase::Off)
            parts.append(u"%1 (%2)"_s.arg(mode->description(), mode->reconciler().info().title));
    }
    if (parts.isEmpty())
        parts.append(session.gate().isAllLocked() ? u"Observing"_s : u"One click writes"_s);
    if (inView && inView->controller().status().isLive())
        parts.append(counterpartSummary(*inView));
    if (const int count = inView ? inView->tally().listed : 0; count > 0)
        parts.append(counted(count, u"row"_s)
                     + (inView->controller().status().isLoading() ? u" so far"_s : u" in all"_s));
    return parts.join(u"  ·  ");
}

} // namespace Pilothouse
