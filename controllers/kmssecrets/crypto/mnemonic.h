#pragma once

#include "core/base/result.h"

namespace Pilothouse::Kms {

/// The BIP-39 phrase, in English, for 16 to 32 bytes in steps of four.
QByteArray mnemonicOf(const QByteArray &entropy);
/// 24 words from the system's random source.
QByteArray newMnemonic();
/// An error says what is wrong with it, and quotes no word.
Result<> checkMnemonic(const QByteArray &phrase);

} // namespace Pilothouse::Kms
