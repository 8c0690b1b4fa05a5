#pragma once

#include "controllers/dockercfg/planning/decide.h"
#include "core/kube/kinds/pod.h"

namespace Pilothouse::Dockercfg {

/// What there is to know of a Secret that a pod pulls with, short of its passwords.
struct Coverage
{
    enum class Kind { Present, Missing, Hidden, Unreadable };

    static Coverage of(const Result<QJsonObject> &secret);

    Kind kind = Kind::Missing;
    QStringList urls = {};
};

QStringList podColumns();

/// Why \a pod cannot pull, and whether Reconcile or Rotate would help. \a secrets has one entry for each that it names.
Decision diagnose(const Pod &pod, const QList<Coverage> &secrets, const Verdict &account, const UrlSet &urls);

} // namespace Pilothouse::Dockercfg
