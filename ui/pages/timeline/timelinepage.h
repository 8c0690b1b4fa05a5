#pragma once

#include "core/base/async.h"
#include "ui/page/page.h"
#include "ui/widgets/throttle.h"

namespace Pilothouse {

class DocumentView;
class Session;

/// All that has changed in the cluster, the latest first.
class TimelinePage : public Page
{
    Q_OBJECT

public:
    static inline const QString name = u"timeline"_s;

    explicit TimelinePage(Session &session);

    void activate() override { m_throttle.request(); }
    [[nodiscard]] bool isSettled() const override { return m_hasLoaded && !m_throttle.isPending() && !m_isLoading; }
    void setNamespace(const QString &namespaceName) override;

private:
    Task<> load(StopToken stop);

    Session &m_session;
    QString m_namespace;
    bool m_showsWarnings = true;
    bool m_hasLoaded = false;
    bool m_isLoading = false;
    bool m_isOutdated = false;
    DocumentView *m_text;
    Throttle m_throttle{[this] { load(m_scope.token()); }, 100ms};
    Scope m_scope;
};

} // namespace Pilothouse
