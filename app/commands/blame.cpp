#include "controllers/kustomizations/blame/blame.h"

#include "app/cli/checkout.h"
#include "app/cli/jobs.h"
#include "app/commands/commands.h"
#include "core/base/text.h"
#include "core/session/livefield.h"
#include "core/session/session.h"
#include "core/yaml/writer.h"

#include "app/cli/objectoperand.h"
#include <QJsonArray>
#include <QJsonDocument>

namespace Pilothouse {

namespace {

const Flag liveFlag{u"live"_s, {}, u"blame --repo: also say who has written the field in the cluster"_s};

struct BlameOptions
{
    ObjectId object; ///< Its kind is as it was typed.
    FieldAddress field;
    CheckoutOptions checkout;
    OutputFormat output;
};

QJsonObject originJson(const Flux::FieldOrigin &origin)
{
    QJsonObject json{{u"how"_s, origin.howName()}, {u"subject"_s, origin.subject}, {u"decides"_s, origin.decides}};
    if (const Flux::CommitSummary &commit = origin.commit; !commit.name.isEmpty())
        json[u"commit"] = commitJson(commit);
    return withLocation(json, origin.location);
}

void printBlameJson(const FieldAddress &field, const Flux::Blame &blame, const std::optional<LiveField> &live)
{
    QJsonArray origins;
    for (const Flux::FieldOrigin &origin : blame.origins)
        origins.append(originJson(origin));
    QJsonObject json{{u"field"_s, field.text()}, {u"value"_s, blame.value}, {u"origins"_s, origins}};
    if (!blame.doubt.isEmpty())
        json[u"message"] = blame.doubt;
    if (live) {
        QJsonArray writers;
        for (const FieldOwner &writer : live->writers)
            writers.append(QJsonObject{{u"manager"_s, writer.manager}, {u"time"_s, timeText(writer.time)}});
        json[u"live"] = QJsonObject{{u"value"_s, live->value}, {u"writers"_s, writers}};
    }
    printJson(QJsonDocument(json));
}

void printBlameText(const FieldAddress &field, const Flux::Blame &blame, const std::optional<LiveField> &live)
{
    const auto valueText = [](const QJsonValue &value) { return oneLine(Yaml::write(value).trimmed(), 200); };
    print(u"%1: %2\n"_s.arg(field.text(), valueText(blame.value)));
    QList<QStringList> table{{u"LINE"_s, u"HOW"_s, u"DECIDES"_s, u"LAST CHANGED"_s}};
    for (const Flux::FieldOrigin &origin : blame.origins) {
        const QString unknown = origin.isUncommitted ? u"not committed"_s : u"-"_s;
        table.append({oneLine(origin.location.text()), oneLine(origin.howName() + u' ' + origin.subject).trimmed(),
                      origin.decides ? u"yes"_s : u"no"_s,
                      origin.commit.name.isEmpty() ? unknown : commitText(origin.commit)});
    }
    if (!blame.origins.isEmpty())
        printTable(table);
    if (!blame.doubt.isEmpty())
        print(blame.doubt);
    if (!live)
        return;
    if (live->value != blame.value)
        print(u"In the cluster it is %1."_s.arg(valueText(live->value)));
    for (const FieldOwner &writer : live->writers)
        print(u"Written by %1, whose last write to the object was at %2."_s.arg(oneLine(writer.manager),
                                                                                timeText(writer.time)));
    if (live->writers.isEmpty())
        print(u"The cluster has no record of who wrote it."_s);
}

Task<Result<Exit>> printBlame(BlameOptions options, std::optional<LiveField> live, Invocation invocation,
                              StopToken stop)
{
    Result<Flux::Blame> blame = Flux::Blame{options.object, live.value_or(LiveField()).value};
    if (options.checkout.isGiven()) {
        const Result<Flux::Checkout> checkout = co_await openCheckout(options.checkout.target, stop);
        if (!checkout)
            co_return failure(checkout.error());
        Flux::BuildOptions build = options.checkout.buildOptions(invocation.options);
        build.checksSchemas = false;
        const auto renderer = std::make_shared<Flux::Renderer>(build);
        showFetches(*renderer);
        blame = co_await Flux::Blame::of(renderer, *checkout, options.object, options.field, stop);
    }
    if (live && failedWith(blame, Error::Kind::NotFound))
        blame = Flux::Blame{.object = options.object, .doubt = blame.error().text()};
    if (!blame)
        co_return failure(blame.error());
    if (options.output == OutputFormat::Json)
        printBlameJson(options.field, *blame, live);
    else
        printBlameText(options.field, *blame, live);
    co_return blame->doubt.isEmpty() ? Exit::Success : Exit::Trouble;
}

Task<Result<Exit>> printLiveBlame(BlameOptions options, Session &session, Invocation invocation, StopToken stop)
{
    const Result<ObjectId> id = co_await resolveObject(&session.cluster(), options.object, stop);
    if (!id)
        co_return failure(id.error());
    options.object = *id;
    const Result<LiveField> live = co_await LiveField::read(&session, *id, options.field, stop);
    if (!live)
        co_return failure(live.error());
    co_return co_await printBlame(options, *live, invocation, stop);
}

Result<Job> prepareBlame(const Arguments &arguments, const Invocation &invocation)
{
    const QStringList operands = arguments.operands();
    const std::optional<ObjectId> object = objectOperand(operands.value(0), invocation);
    if (operands.size() != 2 || !object)
        return arguments.wrongOperands();
    const Result<FieldAddress> field = FieldAddress::parse(operands.last());
    const Result<CheckoutOptions> checkout = CheckoutOptions::fromRepoFlag(arguments);
    const Result<OutputFormat> output = arguments.output();
    if (!field || !checkout || !output)
        return failure(!field ? field.error() : checkout.error_or(output.error_or(Error())));

    const BlameOptions options{*object, *field, *checkout, *output};
    if (checkout->isGiven() && !arguments.has(liveFlag))
        return offline(std::bind_front(printBlame, options, std::nullopt));
    return onCluster(std::bind_front(printLiveBlame, options));
}

} // namespace

Command blameCommand()
{
    return {u"blame"_s, u"KIND/NS/NAME FIELD"_s, u"Print the lines that set a field, or who has written it"_s,
            CheckoutOptions::flags() << outputFlag << repoFlag << liveFlag, prepareBlame};
}

} // namespace Pilothouse
