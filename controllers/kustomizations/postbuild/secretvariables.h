#pragma once

#include "controllers/kustomizations/postbuild/output.h"
#include "controllers/kustomizations/source/sourcetree.h"

#include <QSet>

namespace Pilothouse::Flux {

/// The names of the variables that end up in a Secret or a password, and so are secret wherever they are set or used.
///
/// They are read from the files, and not from renders, since a parent shows the variables of a child that is
/// suspended, broken or unchanged too. A variable that names an object is public by nature, and does not count.
class SecretVariables
{
public:
    /// It blocks, so call it on a worker.
    void readFrom(const SourceTree &tree);
    /// Adds those that only a build brings into a Secret.
    void readFrom(const Output &output);

    [[nodiscard]] bool contains(const QString &name) const
    {
        return m_secret.contains(name) && !m_public.contains(name);
    }
    /// The fields in which a ConfigMap or a Kustomization sets one.
    [[nodiscard]] QList<FieldPath> definedIn(const Manifest &object) const;

    /// Whether the same variables are secret.
    bool operator==(const SecretVariables &other) const
    {
        return m_secret - m_public == other.m_secret - other.m_public;
    }

private:
    static SecretVariables of(const SourceFile &file);
    void readFrom(const QJsonValue &document);
    void addWhatTheyAreMadeOf();

    QSet<QString> m_secret;
    QSet<QString> m_public;
    QMultiHash<QString, QString> m_madeOf; ///< As in "substitute: {A: ${B}}".
};

} // namespace Pilothouse::Flux
