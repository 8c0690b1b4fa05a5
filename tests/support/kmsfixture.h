#pragma once

#include "tests/support/controlplane.h"
#include "tests/support/kmsstandin.h"
#include "tests/support/testing.h"

/// A KMS with the keys USER and PASS under /app, and a fresh namespace with its credentials.
class KmsFixture
{
public:
    static inline const QString clientSecret = "marker-client-secret";

    explicit KmsFixture(ControlPlane &plane, const QByteArray &identity = {})
        : kms(identity)
        , m_plane(plane)
    {
        static int count = 0;
        home = u"space-%1"_s.arg(++count);
        kms.addClient("id", clientSecret, "acme");
        kms.put("prod", "app/USER", "admin");
        kms.put("prod", "app/PASS", "s3cret");
        plane.apply(
            "---\n{apiVersion: v1, kind: Namespace, metadata: {name: " + home + "}}\n"
            + object("v1", "Secret", "login", "stringData: {clientId: id, clientSecret: " + clientSecret + "}"));
    }

    /// The operator's own CRD if it lies beside the checkout, and else the sandbox's reduced one.
    static void installCrd(ControlPlane &plane)
    {
        const QByteArray real =
            contentsOf(PILOTHOUSE_SOURCE_DIR "/../shared/data/crds/secrets.lux.network_kmssecrets.yaml");
        if (real.isEmpty())
            qInfo("The operator's own CRD is not beside this checkout, so the reduced one is used.");
        plane.apply(real.isEmpty() ? contentsOf(PILOTHOUSE_SOURCE_DIR "/resources/sandbox/kms-crd.yaml") : real);
        plane.kubectl("wait --for=jsonpath={.status.acceptedNames.listKind} --timeout=120s crd --all");
        plane.kubectl("wait --for=condition=Established --timeout=120s crd --all");
    }

    [[nodiscard]] QString object(const QString &apiVersion, const QString &kind, const QString &name,
                                 const QString &rest, const QString &metadata = {}) const
    {
        return u"---\napiVersion: %1\nkind: %2\nmetadata: {name: %3, namespace: %4, %5}\n%6\n"_s.arg(
            apiVersion, kind, name, home, metadata, rest);
    }

    /// \a pod is more of the pod's spec, and \a container more of its container.
    [[nodiscard]] QString workload(const QString &kind, const QString &name, const QString &optIn,
                                   const QString &container, const QString &pod = {}) const
    {
        const QString spec = "spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, "
                             "spec: {containers: [{name: c, image: i, %1}], %2}}}";
        const QString annotation =
            optIn.isEmpty() ? "" : "annotations: {secrets.lux.network/auto-reload: '" + optIn + "'}";
        return object("apps/v1", kind, name, spec.arg(container, pod), annotation);
    }

    /// Each of \a changes replaces a field of the spec, or with null removes it. "HOME" is the namespace.
    void create(const QString &changes = {}, const QString &scope = {}, const QString &metadata = {},
                const QString &name = "app")
    {
        const auto merged = [](QJsonObject base, const QString &text) {
            const QJsonObject over = yaml("{" + text + "}");
            for (const QString &key : over.keys())
                base.insert(key, over[key].isNull() ? QJsonValue::Undefined : over[key]);
            return QString(QJsonDocument(base).toJson(QJsonDocument::Compact));
        };
        const QString keys =
            merged(yaml("{projectSlug: acme, envSlug: prod, secretsPath: /app, keys: [USER, PASS]}"), scope);
        const QJsonObject spec = yaml("hostAPI: " + kms.url()
                                      + "\nresyncInterval: 60\n"
                                        "managedKubeSecretReferences: [{secretName: out, secretNamespace: HOME}]\n"
                                        "authentication: {universalAuth: {credentialsRef: {secretName: login, "
                                        "secretNamespace: HOME}, secretsScope: "
                                      + keys + "}}");
        m_plane.apply(object("secrets.lux.network/v1", "KMSSecret", name,
                             "spec: " + merged(spec, changes).replace("HOME", home), metadata));
    }

    [[nodiscard]] QJsonValue get(const QString &what) const { return m_plane.get("-n " + home + " " + what); }

    /// "KEY=value", sorted.
    [[nodiscard]] QByteArray dataOf(const QString &secret = "out") const
    {
        QByteArrayList pairs;
        const QJsonObject data = get("secret/" + secret)["data"].toObject();
        for (const QString &key : data.keys())
            pairs.append(key.toUtf8() + '=' + QByteArray::fromBase64(data[key].toString().toLatin1()));
        return pairs.join(' ');
    }

    KmsStandIn kms;
    QString home;

private:
    ControlPlane &m_plane;
};
