#include "controllers/kustomizations/releases/helmerrors.h"

#include "controllers/kustomizations/postbuild/disguise.h"
#include "core/base/text.h"
#include "core/secrets/masking.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

constexpr qsizetype longestCause = 600;

/// What is wrong, and with which value.
struct Complaint
{
    QString message;
    ValuePath path = {};
    Location place = {}; ///< Set if the chart itself is at fault, and is in the checkout.
};

ValuePath pathInto(const QJsonObject &values, const QStringList &keys)
{
    ValuePath path;
    for (QString key : keys) {
        if (valueAt(values, path).isArray())
            path.append(static_cast<qsizetype>(key.toLongLong()));
        else
            path.append(QString(key.replace(u"~1"_s, u"/"_s).replace(u"~0"_s, u"~"_s)));
    }
    return path;
}

QList<Complaint> refusalsBySchema(const QString &text, const Chart &chart, const Values &values)
{
    static const QRegularExpression heading(uR"(\A([\w.-]+):\z)"_s);
    static const QRegularExpression entry(uR"(\A\s*- at '(.*?)': (.*))"_s);
    static const QRegularExpression surplus(uR"(additional propert\w+ '(.*?)')"_s);
    static const QRegularExpression summary(uR"(\A('\w+' failed|validation failed))"_s);
    QList<Complaint> complaints;
    QStringList subchart;
    for (const QString &line : text.split(u'\n')) {
        if (const QString name = heading.match(line).captured(1); !name.isEmpty())
            subchart = name == chart.name ? QStringList() : QStringList{name};
        const QRegularExpressionMatch match = entry.match(line);
        if (!match.hasMatch() || match.captured(2).contains(summary))
            continue;
        const QStringList keys = subchart + match.captured(1).split(u'/', Qt::SkipEmptyParts);
        ValuePath path = pathInto(values.merged, keys);
        const QString subject = path.isEmpty() ? u"the values"_s : u"the value "_s + fieldText(path);
        if (const QString key = surplus.match(match.captured(2)).captured(1); !key.isEmpty())
            path.append(key);
        complaints.append({u"The chart's schema refuses %1: %2."_s.arg(subject, match.captured(2)), path});
    }
    return complaints;
}

QList<Complaint> withoutThoseOfPlaceholders(QList<Complaint> complaints, const Values &values)
{
    for (const Complaint &excused : QList(complaints)) {
        if (!isPlaceholder(valueAt(values.merged, excused.path).toString()))
            continue;
        // What holds it is then refused in each of its other forms, too.
        complaints.removeIf([&excused](const Complaint &complaint) {
            const bool holdsIt = excused.path.mid(0, complaint.path.size()) == complaint.path;
            return complaint.path == excused.path || (holdsIt && complaint.message.contains(u": got "));
        });
    }
    return complaints;
}

/// \a name is as helm has it: "CHART/templates/a.yaml", or "CHART/charts/SUBCHART/templates/a.yaml".
SourceFilePtr templateNamed(const QString &name, const Chart &chart)
{
    if (SourceFilePtr own = chart.files.value(name.section(u'/', 1)))
        return own;
    const QString ending = name.mid(name.lastIndexOf(u"/templates/"));
    for (const auto &[path, file] : chart.files.asKeyValueRange()) {
        if (path.endsWith(ending))
            return file;
    }
    return nullptr;
}

/// The value that a template names at a place, or else the last that it names in the lines just before.
ValuePath valueNamedAt(const QString &name, int line, int column, const Chart &chart)
{
    static const QRegularExpression use(uR"(\.Values((?:\.\w+)+))"_s);
    constexpr int linesToLookBack = 3;
    const SourceFilePtr file = templateNamed(name, chart);
    const QStringList lines = file ? file->text().split(u'\n') : QStringList();
    QString found = use.match(lines.value(line - 1), column).captured(1);
    for (int back = 0; found.isEmpty() && back <= linesToLookBack; ++back)
        found = use.match(lines.value(line - 1 - back)).captured(1);
    ValuePath path;
    for (const QString &subchart : name.split(u"/charts/"_s).sliced(1))
        path.append(subchart.section(u'/', 0, 0));
    for (const QString &key : found.split(u'.', Qt::SkipEmptyParts))
        path.append(key);
    return path;
}

Complaint complaintIn(const QString &text, const Chart &chart, const Values &values)
{
    static const QRegularExpression refusal(uR"((?s)execution error at \((.*?):(\d+):(\d+)\): (.*))"_s);
    static const QRegularExpression malformed(
        uR"(\Aparse error at \((.*?):(\d+)\): (.*)|\AYAML parse error on (.*?): )"_s);
    static const QRegularExpression mishap(uR"(([\w./-]+/templates/[^:\s]+):(\d+):(\d+))"_s);
    // Where a value suits none of several forms, each form has its complaint. The deepest is nearest to what was meant.
    if (const QList<Complaint> refusals = withoutThoseOfPlaceholders(refusalsBySchema(text, chart, values), values);
        !refusals.isEmpty())
        return std::ranges::max(refusals, {}, [](const Complaint &refusal) { return refusal.path.size(); });
    const auto valueIn = [&chart](const QRegularExpressionMatch &match) {
        return valueNamedAt(match.captured(1), match.captured(2).toInt(), match.captured(3).toInt(), chart);
    };
    if (const QRegularExpressionMatch match = refusal.match(text); match.hasMatch()) {
        const QString message = u"The chart refuses its values, in %1: %2"_s;
        return {message.arg(match.captured(1).section(u'/', 1), match.captured(4)), valueIn(match)};
    }
    Complaint complaint{u"helm template failed: "_s + text};
    if (const QRegularExpressionMatch match = malformed.match(text); match.hasMatch() && chart.isInCheckout) {
        if (const SourceFilePtr file = templateNamed(match.captured(1) + match.captured(4), chart))
            complaint.place = {file->origin(), match.captured(2).toInt()};
    }
    // The innermost template is named last.
    for (const QRegularExpressionMatch &match : mishap.globalMatch(text))
        complaint.path = valueIn(match);
    if (text.contains(u"chart requires kubeVersion"))
        complaint.message += u". --kube-version names your cluster's."_s;
    return complaint;
}

} // namespace

bool refusesOnlyPlaceholders(const QString &said, const Chart &chart, const Values &values)
{
    const QList<Complaint> refusals = refusalsBySchema(said, chart, values);
    return !refusals.isEmpty() && withoutThoseOfPlaceholders(refusals, values).isEmpty();
}

Error diagnoseHelm(const HelmFailure &failure, const HelmRelease &release, const Chart &chart, const Values &values)
{
    const auto complaintFrom = [&](QString said) {
        static const QRegularExpression wrapping(uR"((?s)\A.*?\bError: |\s*Use --debug flag.*)"_s);
        return complaintIn(said.remove(wrapping), chart, values);
    };
    Complaint complaint = complaintFrom(failure.said);
    if (failure.saidInDisguise == QString())
        complaint.message = u"The chart refuses a secret value. `render --show-secrets` says why."_s;
    else if (failure.saidInDisguise)
        complaint.message = withSharedWordsOnly(complaint.message, complaintFrom(*failure.saidInDisguise).message);

    Secrecy secrecy;
    secrecy.values.add(values.secretTexts + Secrecy().hiddenIn(helmReleaseKind, values.merged));
    QString message = oneLine(secrecy.forDisplay(complaint.message), longestCause);
    QStringList unknown = values.unknown;
    if (isPlaceholder(QString::fromUtf8(compactJson(release.spec))))
        unknown.append(u"A variable from a Secret is not known here. --var supplies it."_s);
    if (!unknown.isEmpty())
        message +=
            (message.endsWith(u'.') ? u""_s : u"."_s) + u" That may be for want of values. "_s + unknown.join(u' ');
    if (!complaint.place.file.isEmpty())
        return errorAt(message, complaint.place);
    const Location whole =
        release.spec.contains(u"values") ? release.origin.exactly(u"spec.values"_s) : release.origin.start;
    return errorAt(message, values.locate(complaint.path).value_or(whole));
}

} // namespace Pilothouse::Flux
