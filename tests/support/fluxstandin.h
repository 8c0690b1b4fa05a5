#pragma once

#include "core/runtime/writing/journal.h"
#include "core/session/session.h"

/// Writes the statuses that Flux's controllers would, for the tests and the sandbox. It builds and applies nothing.
///
/// It renews kustomize-controller's Lease, echoes requests, and gives each Kustomization Flux's verdict on its source,
/// its dependencies and its variables. Like Flux, it does not retry a failed build until it is asked or the spec
/// changes. Two annotations hold the message of a failure to play: flux-stand-in/fail, for every build, and
/// flux-stand-in/fail-until-asked, for a health check.
class FluxStandIn : public QObject
{
    Q_OBJECT

public:
    explicit FluxStandIn(const Pilothouse::ContextConfig &config);

    /// Whether it holds its Lease and has had nothing left to write.
    [[nodiscard]] bool hasConverged() const { return m_hasConverged; }

signals:
    void converged();

private:
    struct Raw : Pilothouse::Object
    {
        Raw(const Pilothouse::GroupKind &type, const QJsonObject &whole)
            : Object(type, whole)
            , json(whole)
        {
        }
        QJsonObject json;
    };

    struct Verdict
    {
        QString reason;
        QString message;
    };

    Pilothouse::Task<> run(Pilothouse::StopToken stop);
    Pilothouse::Task<bool> renewLease(Pilothouse::StopToken stop);
    Pilothouse::Task<QJsonObject> statusFor(Raw object, Pilothouse::StopToken stop);
    Pilothouse::Task<Verdict> build(Raw object, Pilothouse::StopToken stop);
    [[nodiscard]] std::optional<Verdict> unmetPrerequisite(const Raw &object) const;
    [[nodiscard]] QString sourceRevisionOf(const Raw &object) const;
    [[nodiscard]] std::shared_ptr<const Raw> find(const QString &kind, const QJsonValue &reference,
                                                  const Raw &from) const;
    Pilothouse::Task<bool> write(Pilothouse::Step step, Pilothouse::StopToken stop);

    Pilothouse::Journal m_journal; ///< Never written to.
    Pilothouse::Session m_session;
    QMap<QString, Pilothouse::Store<Raw>> m_stores;
    QHash<QString, QString> m_attemptedRevisions; ///< By UID. Like Flux, it does not notice a local apply at once.
    bool m_hasConverged = false;
    Pilothouse::Scope m_scope;
};
