#include "controllers/kustomizations/blame/blame.h"

#include "controllers/kustomizations/blame/candidates.h"
#include "controllers/kustomizations/blame/mentions.h"
#include "controllers/kustomizations/blame/trial.h"
#include "controllers/kustomizations/diff/alignment.h"

#include "controllers/kustomizations/diff/failures.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"
#include <QDir>

namespace Pilothouse::Flux {

namespace {

/// Once one part of a value is explained, the rest is most often written beside it.
constexpr int mostTrialsForTheRest = 5;

/// All that can be told without a trial.
struct Inquest
{
    BlameSubject subject;
    QJsonValue shownValue = {};
    FieldPath path = {};
    QList<FieldOrigin> mentions = {};
    QList<Token> candidates = {};
};

FieldPath firstScalarAt(const QJsonObject &object, FieldPath path)
{
    for (;;) {
        const QJsonValue value = valueAtPath(object, path);
        if (value.toObject().isEmpty() && value.toArray().isEmpty())
            return path;
        path.append(value.isArray() ? u"0"_s : value.toObject().keys().first());
    }
}

QString hintFor(const FieldAddress &absent, const QJsonObject &object)
{
    static const QRegularExpression punctuation(uR"(\W)"_s);
    QMap<QString, QString> fields;
    forEachScalar(object, [&](const FieldPath &path, const QJsonValue & /*scalar*/) {
        const QString text = FieldAddress::of(object, path).text();
        fields.insert(QString(text).remove(punctuation), text);
    });
    const QString wanted = absent.text().remove(punctuation);
    const QString nearest = fields.value(wanted, fields.value(nearestName(wanted, fields.keys())));
    return nearest.isEmpty() ? QString() : u"Did you mean %1?"_s.arg(nearest);
}

/// A render has a placeholder for a Secret's variable, so no edit would come out. Here the substitution is our own.
QList<TrialVerdict> secretVariablesIn(const Inquest &inquest)
{
    const QStringList texts = textsOfField(realJsonOf(inquest.subject.object), inquest.path);
    const auto own = std::ranges::find(inquest.subject.needed, inquest.subject.kustomization, &Node::id);
    QList<TrialVerdict> verdicts;
    for (const Variable &variable : own == inquest.subject.needed.end() ? QList<Variable>() : own->variables()) {
        if (variable.isFromSecret && !variable.location.file.isEmpty()
            && texts.first().contains(placeholderFor(variable.name)))
            verdicts.append(TrialVerdict{{variable.location, FieldOrigin::How::Variable, variable.name, true}});
    }
    return verdicts;
}

Result<Inquest> openInquest(const Renderer::Stocktaking &stock, const ObjectId &id, const FieldAddress &field,
                            const Profile &profile)
{
    const Result<BlameSubject> subject = BlameSubject::find(stock.survey, id, stock.catalog, profile);
    if (!subject) {
        Error error = subject.error();
        if (const QList<Failure> failures = Failure::allIn(stock.report);
            !failures.isEmpty() && error.kind == Error::Kind::NotFound) {
            const Failure &worst = failures.first();
            error.advice +=
                u"It may be behind %1, which fails: %2"_s.arg(worst.id.text(), worst.location.before(worst.reason));
        }
        return failure(error);
    }
    const OutputPtr shownOutput = stock.report.rows.value(subject->producer).output;
    const RenderedObject shown = shownOutput ? shownOutput->objects.value(subject->position) : RenderedObject();
    const std::optional<FieldPath> path = field.findIn(shown.json);
    if (!path)
        return failure(Error::Kind::NotFound,
                       u"The checkout does not set %1 of %2."_s.arg(field.text(), shown.id.text()),
                       hintFor(field, shown.json));

    Inquest inquest{*subject, valueAtPath(shown.json, *path), firstScalarAt(shown.json, *path)};
    if (shown.id.type == secretKind && (path->first() == u"data" || path->first() == u"stringData"))
        inquest.shownValue = maskText;
    if (subject->makers.isEmpty())
        inquest.mentions = mentionsOfField(subject->object, inquest.path, *subject);
    inquest.candidates = candidatesFor(*subject, inquest.path, inquest.mentions);
    return inquest;
}

void addToChain(QList<FieldOrigin> &chain, const QList<FieldOrigin> &mentions)
{
    for (const FieldOrigin &mention : mentions) {
        const auto known = std::ranges::find(chain, mention.location, &FieldOrigin::location);
        // A value of several lines is named by one of those, and not by its key as well.
        const auto isSameBase = [&mention](const FieldOrigin &any) {
            return any.how == FieldOrigin::How::Base && mention.how == any.how
                   && any.location.file == mention.location.file;
        };
        if (known == chain.end() && std::ranges::none_of(chain, isSameBase)) {
            chain.append(mention);
        } else if (known != chain.end()) {
            known->how = mention.how;
            known->subject = mention.subject;
        }
    }
}

void addCommit(FieldOrigin &origin, const Checkout &checkout, const StopToken &stop)
{
    SourceFilePtr file = checkout.tree->file(origin.location.file);
    for (const auto &[folder, tree] : checkout.outsideTrees.asKeyValueRange())
        file = file ? file : tree->file(QDir(folder).relativeFilePath(origin.location.file));
    origin.isOnDisk = file != nullptr;
    const auto committed = file ? committedLinesOf(checkout.absolutePath(origin.location.file), stop) : std::nullopt;
    if (!committed)
        return;

    const auto bare = [](QString line) { return line.remove(u'\r').remove(QChar::ByteOrderMark); };
    QStringList before;
    for (const CommittedLine &line : *committed)
        before.append(bare(line.text));
    origin.isUncommitted = true;
    for (const auto &[was, is] : alignTexts(before, bare(file->text()).split(u'\n'))) {
        if (is == origin.location.line - 1 && was >= 0) {
            origin.isUncommitted = false;
            origin.commit = committed->at(was).commit;
        }
    }
}

QList<FieldOrigin> chainOf(const QList<TrialVerdict> &verdicts, const Inquest &inquest, const Checkout &checkout,
                           const StopToken &stop)
{
    QList<FieldOrigin> chain;
    for (const TrialVerdict &verdict : verdicts) {
        if (!std::ranges::contains(chain, verdict.origin.location, &FieldOrigin::location))
            chain.append(verdict.origin);
    }
    addToChain(chain, inquest.mentions);
    for (const TrialVerdict &verdict : verdicts) {
        if (!verdict.helmValue.isEmpty())
            addToChain(chain, mentionsOfValue(inquest.subject, verdict.helmValue));
    }
    for (FieldOrigin &origin : chain)
        addCommit(origin, checkout, stop);
    return chain;
}

QString doubtAbout(const Inquest &inquest, bool hasTriedAll)
{
    QString why = u"Many lines hold its value, and none of the %1 likeliest decides it."_s.arg(Blame::mostTrials);
    if (hasTriedAll)
        why = u"It may be computed, encrypted or supplied, or be the only value that a chart accepts there."_s;
    const Location near = inquest.mentions.value(0, {inquest.subject.object.origin.start}).location;
    return u"It is not known which line sets it. %1 Start from %2."_s.arg(why, near.text());
}

} // namespace

Task<Result<Blame>> Blame::of(std::shared_ptr<Renderer> renderer, Checkout checkout, ObjectId object,
                              FieldAddress field, StopToken stop)
{
    const Result<Renderer::Stocktaking> stock = co_await renderer->takeStock(checkout, {}, stop);
    if (!stock)
        co_return failure(stock.error());
    const auto open = [whole = *stock, object, field, profile = renderer->builder().options().profile] {
        return openInquest(whole, object, field, profile);
    };
    const Result<Inquest> inquest = (co_await onWorker(open, stop)).value_or(cancelled());
    if (!inquest)
        co_return failure(inquest.error());

    QList<TrialVerdict> verdicts = secretVariablesIn(*inquest);
    QString unexplained = textsOfField(realJsonOf(inquest->subject.object), inquest->path).join(u'\0');
    int trialsLeft = verdicts.isEmpty() ? mostTrials : 0;
    for (const Token &token : inquest->candidates) {
        if (trialsLeft == 0)
            break;
        const qsizetype at = indexOfWords(token.text, unexplained);
        if (at < 0)
            continue;
        --trialsLeft;
        const Extent extent{
            .resumes = true, .unchanged = inquest->subject.unneeded, .apis = stock->survey.apis, .trial = token.edit()};
        const Result<Survey> edited = co_await renderer->tryOut(checkout, extent, stop);
        if (stop.stop_requested())
            co_return cancelled();
        const auto verdict = TrialVerdict::of(token, edited.value_or(Survey()), inquest->subject, inquest->path);
        if (!verdict)
            continue;
        verdicts.append(*verdict);
        trialsLeft = unexplained.contains(u'\n') ? 0 : mostTrialsForTheRest;
        unexplained.replace(at, token.text.size(), u' ');
    }

    Blame blame{inquest->subject.object.id, inquest->shownValue};
    if (verdicts.isEmpty()) {
        blame.doubt = doubtAbout(*inquest, trialsLeft > 0);
        co_return blame;
    }
    const auto assemble = [verdicts, found = *inquest, checkout, stop] {
        return chainOf(verdicts, found, checkout, stop);
    };
    blame.origins = (co_await onWorker(assemble, stop)).value_or(QList<FieldOrigin>());
    co_return stop.stop_requested() ? cancelled() : Result<Blame>(blame);
}

} // namespace Pilothouse::Flux
