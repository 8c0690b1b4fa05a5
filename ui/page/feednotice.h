#pragma once

#include "core/kube/watch/feedstatus.h"
#include "core/runtime/running/controller.h"
#include "ui/widgets/noticescreen.h"

namespace Pilothouse {

/// The screen that takes the place of a page's rows while there are none to show; nothing if they can be shown.
std::optional<Notice> noticeFor(const FeedStatus &status, const ControllerInfo &info, const QString &namespaceName,
                                bool hasRows);

/// What the user must know about rows that are shown: that they are stale, partial or polled. Empty if all is well.
QString caveatFor(const FeedStatus &status, const QDateTime &now);

} // namespace Pilothouse
