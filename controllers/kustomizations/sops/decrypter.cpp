#include "controllers/kustomizations/sops/decrypter.h"

#include "controllers/kustomizations/programs/program.h"
#include "controllers/kustomizations/source/digest.h"

#include <QDir>
#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

constexpr qsizetype maxEncryptedSize = qsizetype(5) << 20;
constexpr Duration lackHoldsFor = 30s;

QString nameOf(SopsFormat format)
{
    constexpr std::array names{"binary", "json", "yaml", "dotenv", "ini"};
    return QString::fromLatin1(names.at(std::to_underlying(format)));
}

QByteArray recipientsOf(const QByteArray &bytes)
{
    static const QRegularExpression key(
        uR"re((?:\b|_)(?:recipient|fp|arn|resource_id|vault_url|vault_address|key_id)"? *[:=] *"?([^\s",]+))re"_s);
    QByteArray recipients;
    for (const QRegularExpressionMatch &match : key.globalMatch(QString::fromUtf8(bytes)))
        recipients += match.captured(1).toUtf8() + ' ';
    return recipients;
}

ProgramRun decrypting(const QString &program, const QByteArray &bytes, SopsFormat from, SopsFormat to)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    // A file names its own Vault, which would be sent the user's token.
    const QString allowed = u"SOPS_HC_VAULT_ALLOWLIST"_s;
    if (!environment.contains(allowed))
        environment.insert(allowed, environment.value(u"VAULT_ADDR"_s, u"none"_s));
    return {
        .program = program,
        .arguments = {u"decrypt"_s, u"--ignore-mac"_s, u"--input-type"_s, nameOf(from), u"--output-type"_s, nameOf(to)},
        .folder = QDir::rootPath(),
        .environment = environment,
        .input = bytes};
}

} // namespace

SopsFormat sopsFormatOfName(const QString &name)
{
    if (name.endsWith(u".yaml") || name.endsWith(u".yml"))
        return SopsFormat::Yaml;
    if (name.endsWith(u".json") || name.endsWith(u".dockerconfigjson"))
        return SopsFormat::Json;
    if (name.endsWith(u".env"))
        return SopsFormat::Dotenv;
    return name.endsWith(u".ini") ? SopsFormat::Ini : SopsFormat::Binary;
}

std::optional<SopsFormat> sopsFormatOf(const QByteArray &bytes)
{
    if (!bytes.contains("ENC["))
        return std::nullopt;
    if (bytes.contains(R"("mac": "ENC[)"))
        return SopsFormat::Json;
    if (bytes.contains("sops_mac=ENC["))
        return SopsFormat::Dotenv;
    if (bytes.contains("mac: ENC["))
        return SopsFormat::Yaml;
    return bytes.contains("[sops]") ? std::optional(SopsFormat::Ini) : std::nullopt;
}

Decrypter::Decrypter(QString program)
    : m_program(std::move(program))
{
}

Result<std::optional<QByteArray>> Decrypter::decrypt(const QByteArray &bytes, SopsFormat from, SopsFormat to,
                                                     const StopToken &stop)
{
    if (bytes.size() > maxEncryptedSize)
        return failure(Error::Kind::Failed, u"Flux decrypts nothing that is larger than 5 MiB."_s);
    const QByteArray key = (Digest() << bytes << nameOf(from) << nameOf(to)).result();
    if (std::optional<QByteArray> known = m_decrypted.find(key))
        return known;
    const QByteArray recipients = recipientsOf(bytes);
    const bool isKnownToLack = !m_lackedKeys.find(recipients).value_or(QDeadlineTimer()).hasExpired();
    if (m_program.isEmpty() || recipients.isEmpty() || isKnownToLack)
        return std::nullopt;

    const Result<QByteArray> plain = runProgram(decrypting(m_program, bytes, from, to), stop);
    if (plain) {
        m_decrypted.keep(key, *plain, plain->size());
        return *plain;
    }
    if (plain.error().kind == Error::Kind::Cancelled)
        return cancelled();
    // What sops says is not passed on, since it may quote either text.
    const QString said = QString(plain.error().message).remove(u'|').simplified();
    static const QRegularExpression damage(u"Error decrypting tree|failed to read header|bad header MAC"_s);
    if (said.contains(damage))
        return failure(Error::Kind::Failed, u"sops cannot decrypt it. Was it edited without sops?"_s);
    if (plain.error().kind == Error::Kind::Timeout || said.contains(u"Failed to get the data key"))
        m_lackedKeys.keep(recipients, QDeadlineTimer(lackHoldsFor), 0);
    return std::nullopt;
}

} // namespace Pilothouse::Flux
