#pragma once

#include "ui/page/controllerpage.h"

namespace Pilothouse {

namespace Kms {
class KmsController;
struct Route;
} // namespace Kms

/// The usual table and panel, and the two questions about a KMS host: whether to trust it, and how to reach it.
class KmsPage : public ControllerPage
{
    Q_OBJECT

public:
    KmsPage(const EmbeddedController &embedded, Kms::KmsController &controller);

private:
    void offerHelp();
    [[nodiscard]] QString portForwardTo(const QUrl &host) const;
    void askToApprove(const QUrl &host);
    Task<> forward(QUrl host, StopToken stop);
    void approve(const QUrl &host, const std::optional<Kms::Route> &newRoute);
    void store(const QString &option, const QString &value);

    Kms::KmsController &m_controller;

    ObjectId m_selected;
    std::function<void()> m_offered;
    Banner *m_offer;
    Banner *m_unsaved;
    Scope m_scope;
};

} // namespace Pilothouse
