#include "core/health/nextstep.h"

#include "core/base/text.h"

namespace Pilothouse {

NextStep NextStep::with(const QString &advice, const QString &verb, const ObjectId &id, const QStringList &more)
{
    QString resource = id.type.kind.toLower();
    if (!id.type.group.isEmpty())
        resource += u'.' + id.type.group;
    QStringList arguments;
    if (!id.namespaceName.isEmpty())
        arguments << u"--namespace="_s + id.namespaceName;
    arguments << verb << (id.name.isEmpty() ? resource : resource + u'/' + id.name);
    return {advice, arguments + more};
}

QString NextStep::command(const QStringList &contextFlags) const
{
    QStringList words = QStringList{u"kubectl"_s} + contextFlags + kubectl;
    std::ranges::transform(words, words.begin(), shellWord);
    return kubectl.isEmpty() ? QString() : words.join(u' ');
}

} // namespace Pilothouse
