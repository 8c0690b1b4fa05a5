#pragma once

#include "core/session/workspace.h"
#include "ui/detail/inspector.h"
#include "ui/page/page.h"

namespace Pilothouse {

class Banner;
class KindBar;
class NoticeScreen;
class ResourceTable;

/// The objects of any kind that the cluster has, and the usual panel for each.
class ResourcesPage : public Page
{
    Q_OBJECT

public:
    static inline const QString name = u"resources"_s;

    ResourcesPage(Session &session, Workspace &workspace, const Inspector::Furnisher &furnish);

    void activate() override;
    [[nodiscard]] bool isSettled() const override;
    void setNamespace(const QString &namespaceName) override;
    /// A kind, by any name that kubectl takes.
    void showSection(const QString &kind) override;
    [[nodiscard]] QString section() const override { return m_kindName; }
    void select(const ObjectId &id) override;
    [[nodiscard]] ObjectId shown() const override { return m_inspector->shown(); }
    [[nodiscard]] bool needsCluster() const override { return m_outcome.has_value(); }
    [[nodiscard]] Result<> outcome() const override { return m_outcome; }

private:
    void showKind(const ApiResource &resource);
    Task<> findKind(QString kind, StopToken stop);
    void list();

    Session &m_session;
    QString m_namespace;
    QString m_kindName;
    std::optional<ApiResource> m_resource;
    Result<> m_outcome;
    bool m_isFinding = false;
    bool m_isWide = false;
    QLineEdit *m_labels;
    KindBar *m_kinds;
    Banner *m_caveat;
    Banner *m_unsaved;
    QStackedWidget *m_content;
    NoticeScreen *m_notice;
    ResourceTable *m_table = nullptr;
    Inspector *m_inspector;
    std::unique_ptr<Scope> m_finding;
};

} // namespace Pilothouse
