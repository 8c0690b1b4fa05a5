#include "app/cli/checkout.h"
#include "app/cli/diffjson.h"
#include "app/cli/jobs.h"
#include "app/cli/objectoperand.h"
#include "app/cli/trace.h"
#include "app/commands/commands.h"
#include "controllers/kustomizations/diff/difftext.h"
#include "controllers/kustomizations/objects/moments.h"
#include "controllers/kustomizations/regression/regression.h"
#include "core/base/text.h"
#include "core/session/session.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace Pilothouse {

namespace {

const Flag sinceFlag{u"since"_s, u"DURATION"_s, u"timeline: how far back, such as 90m; at most 720h, the default"_s};

struct TimelineOptions
{
    std::optional<ObjectId> object;
    Duration reach;
    CheckoutOptions checkout;
    OutputFormat output;
};

struct TimelineAnswer
{
    QList<Moment> moments; ///< The oldest first.
    std::optional<Flux::Turn> turn = {};
    std::optional<Flux::Regression> regression = {};
};

QStringList remarksOn(const Flux::Regression &regression)
{
    QStringList remarks{regression.diff.note};
    std::ranges::transform(regression.diff.makerNotes, std::back_inserter(remarks), Flux::noteOn);
    (remarks << regression.remark).removeAll(QString());
    return remarks;
}

void printTimelineJson(const TimelineAnswer &answer)
{
    QJsonArray moments;
    for (const Moment &moment : answer.moments) {
        moments.append(QJsonObject{{u"time"_s, timeText(moment.time)},
                                   {u"kind"_s, moment.kindName()},
                                   {u"id"_s, moment.object.name.isEmpty() ? QString() : moment.object.text()},
                                   {u"message"_s, Flux::textOf(moment)},
                                   {u"revision"_s, moment.revision},
                                   {u"bad"_s, moment.isBad}});
    }
    QJsonObject json{{u"moments"_s, moments}};
    if (answer.turn) {
        json[u"kustomization"] = answer.turn->kustomization.text();
        json[u"lastGood"] = answer.turn->lastGood;
        json[u"firstBad"] = answer.turn->firstBad;
    }
    if (answer.regression) {
        QJsonArray commits;
        std::ranges::transform(answer.regression->commits, std::back_inserter(commits), commitJson);
        json[u"commits"] = commits;
        json[u"objects"] = objectsJson(answer.regression->diff.objects);
        json[u"remarks"] = QJsonArray::fromStringList(remarksOn(*answer.regression));
    }
    printJson(QJsonDocument(json));
}

void printRegression(const Flux::Regression &regression)
{
    for (const Flux::CommitSummary &commit : regression.commits)
        print(u"  "_s + commitText(commit));

    for (const Flux::ObjectDiff &object : regression.diff.objects) {
        print(u'\n' + Flux::headingOf(object));
        for (const Flux::DiffLine &line : object.lines())
            print(line.signedText());
    }
    for (const QString &remark : remarksOn(regression))
        print(u'\n' + remark);
}

void printTimelineText(const TimelineAnswer &answer)
{
    QList<QStringList> table{{u"TIME"_s, u"KIND"_s, u"OBJECT"_s, u"WHAT"_s}};
    for (const Moment &moment : answer.moments) {
        const QString object = moment.object.name.isEmpty() ? u"-"_s : oneLine(moment.object.text());
        table.append({timeText(moment.time), moment.kindName(), object, oneLine(Flux::textOf(moment))});
    }
    printTable(table);
    if (answer.turn)
        print(u"\nLast good and first bad: %1."_s.arg(oneLine(answer.turn->text())));
    if (answer.regression)
        printRegression(*answer.regression);
    else if (answer.turn)
        tell(u"With --repo, this shows the commits between them, and what they change."_s);
}

Task<Result<Timeline::Cast>> castOf(Session *session, ObjectId typed, StopToken stop)
{
    const Result<ObjectId> id = co_await resolveObject(&session->cluster(), typed, stop);
    if (!id)
        co_return failure(id.error());
    session->cluster().addKnownNamespace(id->namespaceName);
    session->tracer().follow(*id);
    if (!co_await traceAll(*session, stop))
        co_return cancelled();
    co_return co_await Timeline::Cast::of(&session->cluster(), session->tracer().map(), *id, stop);
}

Task<Result<Flux::Regression>> regressionIn(CheckoutOptions options, Flux::Turn turn, Invocation invocation,
                                            StopToken stop)
{
    const Result<Flux::Checkout> checkout = co_await openCheckout(options.target, stop);
    if (!checkout)
        co_return failure(checkout.error());
    const auto renderer = std::make_shared<Flux::Renderer>(options.buildOptions(invocation.options));
    showFetches(*renderer);
    co_return co_await Flux::Regression::of(renderer, *checkout, turn, stop);
}

Task<Result<Exit>> printTimeline(TimelineOptions options, Session &session, Invocation invocation, StopToken stop)
{
    Result<Timeline::Cast> cast;
    if (options.object)
        cast = co_await castOf(&session, *options.object, stop);
    if (!cast)
        co_return failure(cast.error());
    const Timeline::Recorder::Filter isWanted = [about = *cast, home = invocation.namespaceName](const Moment &moment) {
        return about.all.isEmpty() ? home.isEmpty() || moment.object.namespaceName == home
                                   : about.includes(moment.object);
    };
    const Timeline::Recorder::Excerpt excerpt = co_await session.timeline().read(options.reach, isWanted, stop);
    if (stop.stop_requested())
        co_return cancelled();

    TimelineAnswer answer{{excerpt.moments.crbegin(), excerpt.moments.crend()},
                          Flux::Turn::find(excerpt.moments, *cast)};
    Result<Exit> exit = Exit::Success;
    if (answer.turn && options.checkout.isGiven()) {
        const Result<Flux::Regression> found = co_await regressionIn(options.checkout, *answer.turn, invocation, stop);
        answer.regression = found ? std::optional(*found) : std::nullopt;
        exit = found.transform([](const Flux::Regression &) { return Exit::Success; });
    }
    if (options.output == OutputFormat::Json)
        printTimelineJson(answer);
    else
        printTimelineText(answer);
    if (!excerpt.caveat.isEmpty())
        tell(excerpt.caveat);
    if (excerpt.leftOut > 0)
        tell(u"%L1 earlier ones are left out. Name an object, or a namespace."_s.arg(excerpt.leftOut));
    co_return exit;
}

Result<Job> prepareTimeline(const Arguments &arguments, const Invocation &invocation)
{
    const QStringList operands = arguments.operands();
    const std::optional<ObjectId> object = objectOperand(operands.value(0), invocation);
    if (operands.size() > 1 || (!object && (!operands.isEmpty() || arguments.has(repoFlag))))
        return arguments.wrongOperands();
    const std::optional<Duration> reach =
        arguments.has(sinceFlag) ? Flux::parseGoDuration(arguments.value(sinceFlag)) : Timeline::Archive::maxAge;
    if (!reach || *reach <= 0s)
        return misuse(u"--since takes a duration, such as 90m or 48h."_s);
    const Result<CheckoutOptions> checkout = CheckoutOptions::fromRepoFlag(arguments);
    const Result<OutputFormat> output = arguments.output();
    if (!checkout || !output)
        return failure(checkout ? output.error() : checkout.error());
    return onCluster(std::bind_front(printTimeline, TimelineOptions{object, *reach, *checkout, *output}));
}

} // namespace

Command timelineCommand()
{
    return {u"timeline"_s, u"[KIND/NS/NAME]"_s, u"Print what has changed, in the cluster or before that object broke"_s,
            CheckoutOptions::flags() << outputFlag << repoFlag << sinceFlag, prepareTimeline};
}

} // namespace Pilothouse
