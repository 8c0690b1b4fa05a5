#include "ui/page/feednotice.h"

#include "core/base/text.h"

namespace Pilothouse {

std::optional<Notice> noticeFor(const FeedStatus &status, const ControllerInfo &info, const QString &namespaceName,
                                bool hasRows)
{
    using Feed = FeedStatus::State;
    const Error &error = status.error;
    switch (status.state) {
    case Feed::Loading:
        if (hasRows)
            return std::nullopt;
        return Notice{State::Pending, u"Loading %1…"_s.arg(info.title)};
    case Feed::Unreachable:
        return Notice{State::Failed, u"Cannot connect"_s, error.message, error.advice, u"Try again"_s};
    case Feed::SignedOut:
        return Notice{State::Blocked, u"Signed out"_s, error.message, error.advice, u"Sign in"_s};
    case Feed::Forbidden:
        return Notice{State::Blocked, u"Forbidden"_s, error.message,
                      u"If you have rights in one namespace, type its name into the namespace picker above."_s,
                      u"Try again"_s};
    case Feed::NotInstalled:
        return Notice{State::Skipped, u"Not installed"_s, error.message,
                      u"This page comes alive by itself when %1's CRDs are installed."_s.arg(info.counterpartName)};
    case Feed::Live:
    case Feed::Stale:
        break;
    }
    if (!namespaceName.isEmpty() && !status.sees(namespaceName))
        return Notice{State::Blocked, u"Forbidden"_s, u"You may not list %1 in %2."_s.arg(info.title, namespaceName),
                      u"Choose %1 above."_s.arg(status.limitedTo.join(u" or "))};
    if (hasRows)
        return std::nullopt;
    if (namespaceName.isEmpty())
        return Notice{
            State::Skipped, u"No %1"_s.arg(info.title), {}, u"They appear here as soon as they are created."_s};
    return Notice{
        State::Skipped, u"No %1 in %2"_s.arg(info.title, namespaceName), {}, u"Choose another namespace above."_s};
}

QString caveatFor(const FeedStatus &status, const QDateTime &now)
{
    if (status.state == FeedStatus::State::Stale) {
        return u"Stale for %1. %2 Nothing is written until the connection is back."_s.arg(
            shortDuration(now - status.staleSince), status.error.message);
    }
    QStringList caveats;
    if (status.isLive() && !status.limitedTo.isEmpty())
        caveats.append(u"You may not list every namespace, so this is only %1."_s.arg(listed(status.limitedTo)));
    if (!status.unreadKinds.isEmpty())
        caveats.append(u"%1 objects could not be read."_s.arg(listed(status.unreadKinds)));
    if (status.isLive() && status.isPolled())
        caveats.append(u"%1, so this is read again every 10 s."_s.arg(status.whyPolled));
    return caveats.join(u' ');
}

} // namespace Pilothouse
