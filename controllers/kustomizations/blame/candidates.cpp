#include "controllers/kustomizations/blame/candidates.h"

#include "controllers/kustomizations/source/paths.h"
#include "core/objects/fieldaddress.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {

namespace {

/// The start of a dashboard is enough to find its file by.
constexpr qsizetype longestTraced = 2000;

/// "replicaCount" and "replicas" have one in common.
QSet<QString> stemsOf(const QStringList &keys)
{
    static const QRegularExpression word(uR"([A-Z]?[a-z]{2,}|[A-Z]{2,})"_s);
    QSet<QString> stems;
    for (const QRegularExpressionMatch &match : word.globalMatch(keys.join(u' ')))
        stems.insert(match.captured().toLower().left(4));
    return stems - QSet<QString>{u"spec"_s, u"meta"_s};
}

QList<SourceFilePtr> filesBehind(const BlameSubject &subject)
{
    QList<SourceFilePtr> files = subject.writtenFiles();
    if (const ChartPtr chart = subject.chart()) {
        const Survey::Maker &maker = subject.makers.first();
        files += chart->files.values();
        const SourceTreePtr source = maker.chart.value_or(FoundChart()).source.tree;
        for (const QString &path : stringsOf(QJsonValue(maker.release->spec)[u"chart"][u"spec"][u"valuesFiles"]))
            files.append(source ? source->file(confinedPath(path)) : nullptr);
    }

    static const QRegularExpression prose(uR"((\.md|\.schema\.json|NOTES\.txt|\.lock|\.tgz|\.png)\z)"_s);
    QSet<QString> seen{QString()};
    files.removeIf([&seen](const SourceFilePtr &file) {
        if (!file || seen.contains(file->origin()))
            return true;
        return seen.insert(file->origin())->contains(prose);
    });
    return files;
}

/// The places that are known to bear on the subject, each with a weight.
class Neighbourhood
{
public:
    Neighbourhood(const BlameSubject &subject, const FieldPath &path, const QList<FieldOrigin> &mentions)
    {
        for (qsizetype rank = 0; rank < mentions.size(); ++rank)
            m_lines.insert(mentions[rank].location.text(), 300 - rank);
        for (const BuildFile &file : subject.ownInputs().buildFiles)
            add({file.origin.start.file}, 90);
        if (const ChartPtr chart = subject.chart())
            addChart(*chart);
        addObject(subject.object.origin);

        QStringList variables = subject.object.variableFields.keys(path);
        for (const Survey::Maker &maker : subject.makers) {
            addObject(maker.object.origin);
            variables += maker.object.variableFields.uniqueKeys();
            for (const ValuesInput &input : maker.inputs)
                addObject(input.object.value_or(RenderedObject()).origin);
        }
        for (const Survey::Entry &entry : subject.needed) {
            add(entry.kustomization->origin.start, entry.id == subject.kustomization ? 90 : 50);
            for (const Variable &variable : entry.variables()) {
                const bool isUsed = entry.id == subject.kustomization && variables.contains(variable.name);
                qsizetype &weight = m_lines[variable.location.text()];
                weight = std::max<qsizetype>(weight, isUsed ? (subject.makers.isEmpty() ? 400 : 120) : 40);
            }
        }
    }

    [[nodiscard]] qsizetype weightOf(const Token &token) const
    {
        qsizetype weight = m_lines.value(token.location().text());
        for (const auto &[start, ofDocument] : m_documents.value(token.file->origin())) {
            if (start == 0 || (token.documentLine <= start && start <= token.line))
                weight = std::max(weight, ofDocument);
        }
        return weight;
    }

private:
    /// The document that starts there; with no line, the whole file.
    void add(const Location &start, qsizetype weight) { m_documents[start.file].emplaceBack(start.line, weight); }

    void addObject(const Origin &origin)
    {
        add(origin.start, 100);
        for (const Origin::Patch &patch : origin.patches)
            add({patch.place.file}, 105);
        for (const QString &file : origin.keyFiles)
            add({file}, 100);
    }

    void addChart(const Chart &chart)
    {
        for (const auto &[path, file] : chart.files.asKeyValueRange())
            add({file->origin()}, (path.contains(u"templates/") ? 70 : 80) - (path.startsWith(u"charts/") ? 5 : 0));
    }

    QHash<QString, qsizetype> m_lines;
    QHash<QString, QList<std::pair<int, qsizetype>>> m_documents;
};

} // namespace

QStringList textsOfField(const QJsonObject &object, const FieldPath &path)
{
    const QString text = scalarText(valueAtPath(object, path));
    if (typeOf(object) == secretKind && path.value(0) == u"data")
        return {QString::fromUtf8(QByteArray::fromBase64(text.toLatin1())), text};
    return {text};
}

QList<Token> candidatesFor(const BlameSubject &subject, const FieldPath &path, const QList<FieldOrigin> &mentions)
{
    const Neighbourhood near(subject, path, mentions);
    const QJsonObject json = realJsonOf(subject.object);
    // The name of a variable or a port says more than "value" does.
    const FieldPath hints = path + FieldPath{valueAtPath(json, path.mid(0, path.size() - 1))[u"name"].toString()};

    QList<std::pair<qsizetype, Token>> ranked;
    for (const SourceFilePtr &file : filesBehind(subject)) {
        for (const QString &value : textsOfField(json, path)) {
            for (const Token &token : Token::allIn(file, value.left(longestTraced))) {
                const qsizetype likeness = (12 * likenessOf(token.keys, hints))
                                           + (25 * likenessOf(token.keys.mid(token.keys.size() - 1), {path.last()}));
                const qsizetype share = 60 * token.text.size() / value.size();
                ranked.emplaceBack(near.weightOf(token) + likeness + share - token.keys.size(), token);
            }
        }
    }
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<qsizetype, Token>::first);
    const auto tokens = ranked | std::views::values;
    return {tokens.begin(), tokens.end()};
}

qsizetype likenessOf(const QStringList &keys, const FieldPath &path)
{
    return (stemsOf(keys) & stemsOf(path)).size();
}

} // namespace Pilothouse::Flux
