#pragma once

#include "tests/support/controlplane.h"
#include "tests/support/testing.h"

/// A fresh namespace, in which to make accounts and their Secrets and to see what has become of them.
class PullFixture
{
public:
    explicit PullFixture(ControlPlane &plane)
        : m_plane(plane)
    {
        static int count = 0;
        home = u"space-%1"_s.arg(++count);
        plane.kubectl("create namespace " + home);
    }

    QByteArray kubectl(const QString &command) const { return m_plane.kubectl("-n " + home + " " + command); }
    [[nodiscard]] QJsonValue get(const QString &what) const { return m_plane.get("-n " + home + " " + what); }
    [[nodiscard]] QString uidOf(const QString &what) const { return get(what)["metadata"]["uid"].toString(); }

    [[nodiscard]] QString object(const QString &kind, const QString &name, const QString &rest = {},
                                 const QString &metadata = {}) const
    {
        return u"---\n{apiVersion: v1, kind: %1, metadata: {name: %2, namespace: %3, %4}, %5}\n"_s.arg(
            kind, name, home, metadata.isEmpty() ? "labels: {}" : metadata, rest);
    }

    void add(const QString &kind, const QString &name, const QString &rest = {}, const QString &metadata = {}) const
    {
        m_plane.apply(object(kind, name, rest, metadata));
    }

    void addFailingPod(const QString &name, const QString &spec, const QString &image, const QString &error) const
    {
        add("Pod", name, u"spec: {containers: [{name: c, image: '%1'}], %2}"_s.arg(image, spec));
        m_plane.patch("-n " + home + " pod/" + name + " --subresource=status",
                      "status: {containerStatuses: [{name: c, image: '" + image
                          + "', state: {waiting: {reason: ErrImagePull, message: '" + error + "'}}}]}");
    }

    /// Those of one type: "dockercfg" or "service-account-token".
    [[nodiscard]] QList<QJsonValue> secrets(const QString &type) const
    {
        const QJsonArray items = get("secrets --field-selector type=kubernetes.io/" + type)["items"].toArray();
        return {items.begin(), items.end()};
    }

    static QString nameOf(const QJsonValue &object) { return object["metadata"]["name"].toString(); }

    static QByteArray dataOf(const QJsonValue &secret, const QString &key)
    {
        return QByteArray::fromBase64(secret["data"][key].toString().toLatin1());
    }

    static QJsonObject payloadOf(const QJsonValue &secret)
    {
        return QJsonDocument::fromJson(dataOf(secret, ".dockercfg")).object();
    }

    /// Each account but "default" that does not have exactly one token and one pull Secret, tied together and listed.
    [[nodiscard]] QStringList unsoundAccounts() const
    {
        const auto byAccount = [this](const QString &type) {
            QHash<QString, QList<QJsonValue>> found;
            for (const QJsonValue &secret : secrets(type))
                found[secret["metadata"]["annotations"]["kubernetes.io/service-account.name"].toString()] += secret;
            return found;
        };
        const auto pulls = byAccount("dockercfg");
        const auto tokens = byAccount("service-account-token");
        QStringList unsound;
        for (const QJsonValue account : get("serviceaccounts")["items"].toArray()) {
            const QString name = nameOf(account);
            const QJsonValue pull = pulls.value(name).value(0);
            const QJsonValue token = tokens.value(name).value(0);
            const QJsonObject payload = payloadOf(pull);
            const QJsonArray link{QJsonObject{{"name", nameOf(pull)}}};
            const bool isSound = pulls.value(name).size() == 1 && tokens.value(name).size() == 1
                                 && account["secrets"] == link && account["imagePullSecrets"] == link
                                 && pull["metadata"]["ownerReferences"][0]["uid"] == token["metadata"]["uid"]
                                 && payload[payload.keys().value(0)]["password"] == QString(dataOf(token, "token"))
                                 && account["metadata"]["annotations"][pendingAnnotation].isUndefined();
            if (!isSound && name != "default")
                unsound.append(name);
        }
        return unsound;
    }

    static inline const QString pendingAnnotation = "openshift.io/create-dockercfg-secrets.pending-token";
    QString home;

private:
    ControlPlane &m_plane;
};
