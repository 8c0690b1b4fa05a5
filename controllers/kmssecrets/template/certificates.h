#pragma once

#include "core/gotemplate/functions.h"

namespace Pilothouse::Kms::Template {

/// The operator's functions for PEM, PKCS #12 and JWK.
GoTemplate::Functions certificateFunctions();

} // namespace Pilothouse::Kms::Template
