#pragma once

#include "controllers/kustomizations/kustomize/inputs.h"

#include <QProcess>
#include <QTemporaryDir>

namespace Pilothouse::Flux {

/// A private folder for one run of kustomize or helm, which holds its inputs and nothing else, and goes with this
/// object. If the process ends first, by whatever signal, a shell that has been waiting for that removes the folder.
class Stage
{
public:
    enum class Place { Anywhere, Memory };

    explicit Stage(Place place = Place::Anywhere);
    ~Stage();
    Q_DISABLE_COPY_MOVE(Stage)

    /// Removes the stages that were left behind because that shell was killed too.
    static void removeAbandoned();

    [[nodiscard]] const QString &path() const { return m_path; }
    /// Copies \a inputs to below \a folder, with \a top in place of their top build file.
    void add(const QString &folder, const Inputs &inputs, const QJsonObject &top);
    void write(const QString &relative, const QByteArray &bytes);
    /// The first thing that could not be written.
    [[nodiscard]] const std::optional<Error> &fault() const { return m_fault; }

private:
    QTemporaryDir m_folder;
    QString m_path;
    QProcess m_cleaner;
    std::optional<Error> m_fault;
};

} // namespace Pilothouse::Flux
