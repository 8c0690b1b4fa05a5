#include "controllers/kustomizations/diff/alignment.h"

#include "core/base/result.h"
#include "core/objects/fields.h"

namespace Pilothouse::Flux {
namespace {

/// The table for aligning two sequences has a cell for each pair. Past this, all that lies between is replaced.
constexpr qsizetype maxAlignmentCells = 4'000'000;
constexpr qsizetype mostComparedPairs = 40'000;

/// Keeps the longest common subsequence.
template<typename Sequence>
QList<Step> align(const Sequence &before, const Sequence &after)
{
    qsizetype start = 0;
    qsizetype endBefore = before.size();
    qsizetype endAfter = after.size();
    QList<Step> steps;
    for (; start < endBefore && start < endAfter && before[start] == after[start]; ++start)
        steps.append({start, start});
    for (; endBefore > start && endAfter > start && before[endBefore - 1] == after[endAfter - 1]; --endAfter)
        --endBefore;

    const qsizetype width = endAfter - start + 1;
    const bool fits = (endBefore - start + 1) * width <= maxAlignmentCells;
    std::vector<int> common(fits ? (endBefore - start + 1) * width : 0);
    const auto cell = [&](qsizetype i, qsizetype j) -> int & { return common[((i - start) * width) + j - start]; };
    for (qsizetype i = endBefore - 1; fits && i >= start; --i) {
        for (qsizetype j = endAfter - 1; j >= start; --j)
            cell(i, j) = before[i] == after[j] ? cell(i + 1, j + 1) + 1 : std::max(cell(i + 1, j), cell(i, j + 1));
    }
    for (qsizetype i = start, j = start; i < before.size() || j < after.size();) {
        const bool bothRemain = i < endBefore && j < endAfter;
        if ((i >= endBefore && j >= endAfter) || (bothRemain && fits && before[i] == after[j]))
            steps.append({i++, j++});
        else if (j == endAfter || (bothRemain && (!fits || cell(i + 1, j) >= cell(i, j + 1))))
            steps.append({i++, -1});
        else
            steps.append({-1, j++});
    }
    return steps;
}

using Leaves = QHash<FieldPath, QString>;

Leaves leavesOf(const QJsonValue &item)
{
    Leaves leaves;
    forEachScalar({{u"item"_s, item}}, [&leaves](const FieldPath &path, const QJsonValue &scalar) {
        leaves.insert(path, scalar.toVariant().toString());
    });
    return leaves;
}

/// One for each value that is the same, and a share of one for each that starts the same.
double likenessOf(const Leaves &one, const Leaves &other)
{
    double likeness = 0;
    for (const auto &[path, text] : one.asKeyValueRange()) {
        const QString otherText = other.value(path);
        const auto sharedStart = std::ranges::mismatch(text, otherText).in1 - text.begin();
        likeness += static_cast<double>(sharedStart)
                    / static_cast<double>(std::max({text.size(), otherText.size(), qsizetype(1)}));
    }
    return likeness;
}

/// The most alike first.
QList<Step> pairsByLikeness(const QList<Step> &run, const QJsonArray &before, const QJsonArray &after)
{
    QMap<qsizetype, Leaves> gone;
    QMap<qsizetype, Leaves> come;
    for (const auto &[was, is] : run) {
        if (is < 0)
            gone.insert(was, leavesOf(before[was]));
        else
            come.insert(is, leavesOf(after[is]));
    }
    QList<std::pair<double, Step>> rated;
    for (const qsizetype was : gone.size() * come.size() <= mostComparedPairs ? gone.keys() : QList<qsizetype>()) {
        for (const auto &[is, leaves] : std::as_const(come).asKeyValueRange()) {
            // With as many on each side, even two that share nothing are an edit.
            if (const double likeness = likenessOf(gone.value(was), leaves); likeness > 0 || gone.size() == come.size())
                rated.append({-likeness, {was, is}});
        }
    }
    std::ranges::sort(rated);
    QList<Step> pairs;
    for (const auto &[rating, pair] : std::as_const(rated)) {
        if (gone.contains(pair.first) && come.contains(pair.second)) {
            gone.remove(pair.first);
            come.remove(pair.second);
            pairs.append(pair);
        }
    }
    return pairs;
}

QList<Step> withEditsPaired(QList<Step> run, const QJsonArray &before, const QJsonArray &after)
{
    for (const Step &pair : pairsByLikeness(run, before, after)) {
        run.removeOne(Step(pair.first, -1));
        std::ranges::replace(run, Step(-1, pair.second), pair);
    }
    return run;
}

} // namespace

QList<Step> alignTexts(const QStringList &before, const QStringList &after)
{
    return align(before, after);
}

QList<Step> alignItems(const QJsonArray &before, const QJsonArray &after)
{
    QList<Step> steps;
    QList<Step> run;
    for (const Step &step : align(before, after)) {
        if (step.first < 0 || step.second < 0)
            run.append(step);
        else
            steps << withEditsPaired(std::exchange(run, {}), before, after) << step;
    }
    return steps + withEditsPaired(run, before, after);
}

} // namespace Pilothouse::Flux
