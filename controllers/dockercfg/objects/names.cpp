#include "controllers/dockercfg/objects/names.h"

#include "core/base/result.h"

#include <QRandomGenerator>

namespace Pilothouse::Dockercfg {
namespace {

constexpr qsizetype longestPrefix = 58;
constexpr int suffixLength = 5;

quint32 fnv1a(const QString &text)
{
    quint32 hash = 2166136261;
    for (const char byte : text.toUtf8())
        hash = (hash ^ uchar(byte)) * 16777619;
    return hash;
}

QString prefixFor(const QString &account, const QString &ending)
{
    if (account.size() + ending.size() <= longestPrefix)
        return account + ending;
    const QString tail = u"-%1"_s.arg(fnv1a(account), 8, 16, QChar(u'0')) + ending;
    return account.first(longestPrefix - tail.size()) + tail;
}

QString suffixFrom(quint32 number)
{
    constexpr QStringView alphabet = u"bcdfghjklmnpqrstvwxz2456789";
    QString suffix;
    for (; suffix.size() < suffixLength; number /= alphabet.size())
        suffix += alphabet[number % alphabet.size()];
    return suffix;
}

} // namespace

QString pullPrefix(const QString &account)
{
    return prefixFor(account, u"-dockercfg-"_s);
}

QString tokenPrefix(const QString &account)
{
    return prefixFor(account, u"-token-"_s);
}

QString randomTokenName(const QString &account)
{
    return tokenPrefix(account) + suffixFrom(QRandomGenerator::system()->generate());
}

QString pullNameFor(const QString &account, const QString &tokenUid)
{
    return pullPrefix(account) + suffixFrom(fnv1a(tokenUid));
}

} // namespace Pilothouse::Dockercfg
