#pragma once

#include <QString>

namespace Pilothouse::Dockercfg {

/// Where an image's name says that it comes from.
struct ImageName
{
    explicit ImageName(const QString &text);

    /// Whether kubelet would use the login that a pull Secret has under \a url.
    [[nodiscard]] bool isCoveredBy(QString url) const;
    [[nodiscard]] bool isCoveredByAny(const QStringList &urls) const;

    QString host; ///< With its port.
    QString path;
};

} // namespace Pilothouse::Dockercfg
