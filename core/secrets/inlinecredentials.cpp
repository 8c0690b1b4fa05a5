#include "core/secrets/inlinecredentials.h"

#include "core/base/result.h"
#include "core/secrets/secretvalues.h"

#include <QRegularExpression>

namespace Pilothouse {
namespace {

constexpr auto anyCase = QRegularExpression::CaseInsensitiveOption;
const QString credentialName =
    uR"((?:password|passwd|passphrase|secret|token|(?:api|secret|access|private)[-_]?key))"_s;

/// It says where the credential is, or that there is none.
bool isReference(const QString &value)
{
    static const QRegularExpression reference(
        uR"(\A(?:\$[({A-Z_]|/[\w.-]+/|file:|(?:true|false|null|none|enabled|disabled)?\z)|\$\{|\{\{|PLACEHOLDER_)"_s,
        anyCase);
    return value.contains(reference);
}

/// Charts call the name of a Secret "existingSecret", "tlsSecret" and so on.
bool namesASecret(QStringView name, const QString &value)
{
    static const QRegularExpression reference(uR"(existing|(?:pull|tls|ssl|cert|certificate)[-_]?secret\z)"_s, anyCase);
    static const QRegularExpression secretName(uR"(\A[a-z0-9./-]+-(?:secrets?|tls|certs?|credentials|creds)\z)"_s);
    static const QRegularExpression sharedSecret(uR"((?:client|shared|jwt|cookie|session)[-_]?secret\z)"_s, anyCase);
    return reference.matchView(name).hasMatch()
           || (name.endsWith(u"secret", Qt::CaseInsensitive) && value.contains(secretName)
               && !sharedSecret.matchView(name).hasMatch());
}

QString withoutUserInfo(QString text)
{
    // On the web a token may stand alone. Elsewhere a lone name, as in ssh://git@host, is no secret.
    static const QRegularExpression userInfo(
        uR"((https?://|://(?=[^/\s@:]*:))(?!(?:[^/\s@:]*:)?(?:\$\(|\$?\{)[^/\s@]*[)}]@)[^/\s]+@)"_s);
    return text.replace(userInfo, uR"(\1)"_s + maskText + u'@');
}

QString withoutAssignments(const QString &text)
{
    static const QRegularExpression assignment(
        uR"((?<![\w.-])([\w.-]*%1)=["']?([^\s"'&;,\\~=<][^\s"'&;\\]*))"_s.arg(credentialName), anyCase);
    QString shown;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch &match : assignment.globalMatch(text)) {
        if (isInlineCredential(match.capturedView(1), match.captured(2))) {
            shown += text.sliced(copied, match.capturedStart(2) - copied) + maskText;
            copied = match.capturedEnd(2);
        }
    }
    return shown + text.sliced(copied);
}

} // namespace

bool isInlineCredential(QStringView name, const QString &value)
{
    // This is asked of every field, and few get past their last letter.
    static const QRegularExpression ending(credentialName + uR"(\z)"_s, anyCase);
    return !name.isEmpty() && QStringView(u"detny").contains(name.back().toLower()) && ending.matchView(name).hasMatch()
           && !isReference(value) && !namesASecret(name, value);
}

QString withoutInlineCredentials(QString text)
{
    if (text.contains(u'@'))
        text = withoutUserInfo(text);
    return text.contains(u'=') ? withoutAssignments(text) : text;
}

} // namespace Pilothouse
