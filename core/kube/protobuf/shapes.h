#pragma once

#include "core/kube/protobuf/message.h"

namespace Pilothouse::Protobuf {

// The numbers are those of Kubernetes' generated.proto files, where they never change.

inline constexpr quint32 listItemsField = 2;

/// Any list, without its items.
const Shape &listShape();
const Shape &statusShape();
/// All that Pod and its Finding read, and each field of the spec in which a credential may be written.
const Shape &podShape();

} // namespace Pilothouse::Protobuf
