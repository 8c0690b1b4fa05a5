#pragma once

#include "core/objects/object.h"

// Kubernetes' own kinds.

namespace Pilothouse {

inline const GroupKind configMapKind{{}, u"ConfigMap"_s};
inline const GroupKind endpointsKind{{}, u"Endpoints"_s};
inline const GroupKind namespaceKind{{}, u"Namespace"_s};
inline const GroupKind nodeKind{{}, u"Node"_s};
inline const GroupKind persistentVolumeKind{{}, u"PersistentVolume"_s};
inline const GroupKind persistentVolumeClaimKind{{}, u"PersistentVolumeClaim"_s};
inline const GroupKind podKind{{}, u"Pod"_s};
inline const GroupKind secretKind{{}, u"Secret"_s};
inline const GroupKind serviceKind{{}, u"Service"_s};
inline const GroupKind serviceAccountKind{{}, u"ServiceAccount"_s};

inline const GroupKind daemonSetKind{u"apps"_s, u"DaemonSet"_s};
inline const GroupKind deploymentKind{u"apps"_s, u"Deployment"_s};
inline const GroupKind replicaSetKind{u"apps"_s, u"ReplicaSet"_s};
inline const GroupKind statefulSetKind{u"apps"_s, u"StatefulSet"_s};
inline const GroupKind cronJobKind{u"batch"_s, u"CronJob"_s};
inline const GroupKind jobKind{u"batch"_s, u"Job"_s};

inline const GroupKind crdKind{u"apiextensions.k8s.io"_s, u"CustomResourceDefinition"_s};

inline const GroupKind eventKind{{}, u"Event"_s};
inline const GroupKind apiServiceKind{u"apiregistration.k8s.io"_s, u"APIService"_s};
inline const GroupKind validatingWebhooksKind{u"admissionregistration.k8s.io"_s, u"ValidatingWebhookConfiguration"_s};
inline const GroupKind mutatingWebhooksKind{validatingWebhooksKind.group, u"MutatingWebhookConfiguration"_s};

// And those of the operators that most clusters have.
inline const GroupKind fluxKustomizationKind{u"kustomize.toolkit.fluxcd.io"_s, u"Kustomization"_s};
inline const GroupKind fluxReleaseKind{u"helm.toolkit.fluxcd.io"_s, u"HelmRelease"_s};
inline const GroupKind externalSecretKind{u"external-secrets.io"_s, u"ExternalSecret"_s};
inline const GroupKind certificateKind{u"cert-manager.io"_s, u"Certificate"_s};

/// The HelmRelease or Kustomization that has applied \a object, by Flux's labels.
std::optional<ObjectId> managerOf(const QJsonObject &object);

/// Whether its objects have no namespace, for when there is no server to ask. A custom kind is judged by its name.
bool isClusterWide(const GroupKind &type);

} // namespace Pilothouse
