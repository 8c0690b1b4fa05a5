#pragma once

#include "core/base/async.h"
#include "core/base/memo.h"
#include "core/base/result.h"

#include <QDeadlineTimer>

namespace Pilothouse::Flux {

enum class SopsFormat { Binary, Json, Yaml, Dotenv, Ini };

/// By its ending, as Flux has it.
SopsFormat sopsFormatOfName(const QString &name);
/// By the mark that SOPS leaves in \a bytes. No value if they are not encrypted.
std::optional<SopsFormat> sopsFormatOf(const QByteArray &bytes);

/// The real sops, with the user's own keys. Both texts pass through pipes, and stay in memory. Safe on any thread.
class Decrypter
{
public:
    explicit Decrypter(QString program);

    /// No value if the user has no key for it. As in Flux, the MAC is not checked. It blocks, so call it on a worker.
    Result<std::optional<QByteArray>> decrypt(const QByteArray &bytes, SopsFormat from, SopsFormat to,
                                              const StopToken &stop);

private:
    QString m_program;
    Memo<QByteArray> m_decrypted{64};
    Memo<QDeadlineTimer> m_lackedKeys{1}; ///< By the recipients, since most files of a repository have the same.
};

} // namespace Pilothouse::Flux
