#pragma once

#include "core/kube/config/contextconfig.h"
#include "core/objects/object.h"

#include <QProcess>
#include <QTemporaryDir>

/// One request, as the API server's own audit log has it.
struct AuditEntry
{
    QString verb;
    QString uri;
    QString resource;
    QString name;
    int code = 0;
    QJsonObject body; ///< Kept for Seeds only.
};

/// A real etcd and kube-apiserver. Fixtures go in through kubectl, so that they owe nothing to the code under test.
///
/// The product connects as one of three token users: "operator" may do anything; "tenant" and "viewer" have only what
/// a test grants them.
class ControlPlane
{
public:
    enum class Controllers { None, Real };

    /// Returns at once, so that several can start together. Everything else waits until it is ready.
    explicit ControlPlane(Controllers controllers = Controllers::None);
    ~ControlPlane();
    Q_DISABLE_COPY_MOVE(ControlPlane)

    [[nodiscard]] QString file(const QString &name);
    [[nodiscard]] QUrl server();
    /// Kills it, and returns when another is ready on the same port and etcd.
    void restartApiServer();
    [[nodiscard]] static QString tokenOf(const QString &user);
    /// A kubeconfig with inline credentials and one context, "test".
    [[nodiscard]] QByteArray kubeconfigFor(const QString &user, const QUrl &through = {});
    [[nodiscard]] Pilothouse::ContextConfig configFor(const QString &user, const QUrl &through = {});
    /// By client certificate. Its requests are not in the audit log.
    [[nodiscard]] Pilothouse::ContextConfig adminConfig();

    /// Splits \a command at spaces, and ends the test program if kubectl fails.
    QByteArray kubectl(const QString &command, const QString &input = {});
    QJsonObject get(const QString &what);
    void apply(const QString &manifests);
    /// \a patch is YAML. \a what is as for kubectl: "-n a seed/b --subresource=status".
    void patch(const QString &what, const QString &patch);
    /// Gives \a user those comma-separated verbs, in one namespace or everywhere.
    void grant(const QString &user, const QString &verbs, const QString &resources, const QString &namespaceName = {});

    /// Kubermatic's own CRDs if they lie beside the checkout, and else the sandbox's reduced ones.
    void installKubermaticCrds();
    [[nodiscard]] static bool hasRealKubermaticCrds();
    /// Flux's real CRDs and the sandbox's sample platform.
    void loadSample();
    /// Makes the HEAD of a repository the artifact of a GitRepository in flux-system, for a PodNetwork to serve.
    void publish(const QString &repository, const QString &name);

    /// The token users' requests since the last forgetAudit().
    [[nodiscard]] QList<AuditEntry> audit();
    /// Those of them that asked to store something, as "verb resource/name".
    [[nodiscard]] QStringList writes();
    void forgetAudit();

private:
    QByteArray run(const QString &program, const QStringList &arguments, const QString &input);

    QTemporaryDir m_folder;
    QProcess m_process;
    bool m_isReady = false;
    qsizetype m_auditStart = 0;
};
