#include "app/commands/commands.h"

#include "app/cli/checkout.h"
#include "app/cli/selection.h"
#include "controllers/kustomizations/diff/annotations.h"
#include "controllers/kustomizations/diff/difftext.h"
#include "controllers/kustomizations/survey/survey.h"
#include "core/base/text.h"

namespace Pilothouse {
namespace {

struct DiffOptions
{
    CheckoutOptions checkout;
    OutputFormat output;
    QString base;
    bool exitCode;
};

QJsonObject objectJson(const Flux::ObjectDiff &object)
{
    QJsonObject json{{u"kind"_s, object.id.type.kind},
                     {u"group"_s, object.id.type.group},
                     {u"namespace"_s, object.id.namespaceName},
                     {u"name"_s, object.id.name},
                     {u"change"_s, changeName(object.change)}};
    QJsonArray fields;
    for (const Flux::FieldDiff &field : object.fields)
        fields.append(QJsonObject{{u"path"_s, field.path}, {u"before"_s, field.before}, {u"after"_s, field.after}});
    json[u"fields"] = fields;
    if (const std::optional<ObjectId> &maker = object.maker)
        json[maker->type == Flux::helmReleaseKind ? u"release"_s : u"resourceSet"_s] = maker->path();
    if (object.change != Flux::Change::Changed)
        json[u"object"] = object.object;
    return json;
}

QJsonArray impactJson(QList<Flux::Impact> impacts)
{
    std::ranges::stable_sort(impacts, &Flux::Impact::isBefore);
    QJsonArray list;
    for (const Flux::Impact &impact : std::as_const(impacts)) {
        list.append(QJsonObject{{u"kind"_s, impact.kindName()},
                                {u"object"_s, impact.object.text()},
                                {u"subject"_s, impact.subject},
                                {u"before"_s, impact.before},
                                {u"after"_s, impact.after}});
    }
    return list;
}

QJsonDocument diffJson(const Flux::RenderDiff &diff)
{
    QJsonArray list;
    for (const Flux::KustomizationDiff &kustomization : diff.inOrder()) {
        QJsonArray objects;
        for (const Flux::ObjectDiff &object : kustomization.objects)
            objects.append(objectJson(object));
        QJsonArray releases;
        QJsonArray sets;
        for (const Node &maker : kustomization.makerNotes)
            (maker.id.type == Flux::helmReleaseKind ? releases : sets).append(rowJson(maker));
        list.append(QJsonObject{{u"namespace"_s, kustomization.id.namespaceName},
                                {u"name"_s, kustomization.id.name},
                                {u"change"_s, changeName(kustomization.change)},
                                {u"state"_s, stateName(kustomization.state)},
                                {u"message"_s, kustomization.note},
                                {u"impact"_s, impactJson(kustomization.impacts)},
                                {u"folded"_s, kustomization.foldedCount},
                                {u"warnings"_s, warningsJson(kustomization.warnings)},
                                {u"releases"_s, releases},
                                {u"resourceSets"_s, sets},
                                {u"objects"_s, objects}});
    }
    return QJsonDocument(list);
}

Task<Result<Exit>> printDiff(DiffOptions options, Invocation invocation, StopToken stop)
{
    const Result<Flux::Checkout> checkout = co_await openCheckout(options.checkout.target, stop);
    if (!checkout)
        co_return failure(checkout.error());
    Flux::Renderer renderer(options.checkout.buildOptions(invocation.options));
    showFetches(renderer);
    const Result<Flux::Report> base = co_await renderer.renderSide(*checkout, options.base, stop);
    if (!base)
        co_return failure(base.error());
    const Result<Flux::Report> report = co_await renderer.renderSide(*checkout, {}, stop);
    if (!report)
        co_return failure(report.error());
    if (base->rows.isEmpty() && report->rows.isEmpty())
        co_return failure(Error::Kind::NotFound,
                          u"No Flux Kustomization was found in %1."_s.arg(options.checkout.target.entry));

    const auto compare = [base = *base, report = *report, stop] {
        return std::make_shared<Flux::RenderDiff>(Flux::RenderDiff::between(base, report, stop));
    };
    const auto compared = co_await onWorker(compare, stop);
    if (!compared)
        co_return cancelled();
    Flux::RenderDiff &diff = **compared;
    const auto isElsewhere = [&invocation](const ObjectId &id) {
        return !invocation.namespaceName.isEmpty() && id.type != Flux::fileKind
               && id.namespaceName != invocation.namespaceName;
    };
    diff.kustomizations.removeIf([&](const auto entry) { return isElsewhere(entry.key()); });
    diff.lackingSources.removeIf(isElsewhere);
    diff.failures.removeIf([&](const Flux::Failure &failure) {
        return std::ranges::all_of(QList{failure.id} + failure.heldUp, isElsewhere);
    });
    for (const ObjectId &id : std::as_const(diff.lackingSources))
        tell(oneLine(u"%1: %2"_s.arg(id.path(), report->rows.value(id).message)));
    if (options.output == OutputFormat::Json)
        printJson(diffJson(diff));
    else if (options.output == OutputFormat::Markdown)
        print(diffAsMarkdown(diff, options.base));
    else if (options.output == OutputFormat::GitHub)
        print((annotationsFor(diff) << diff.summary(oneLine(options.base))).join(u'\n'));
    else
        print(diffAsText(diff, options.base));

    QList<Flux::Row> rows = report->listedRows();
    rows.removeIf([&](const Flux::Row &row) { return isElsewhere(row.id); });
    const bool isTrouble =
        std::ranges::any_of(report->withMakers(rows), Flux::couldNotBeRendered)
        || (options.exitCode && !std::ranges::all_of(diff.kustomizations, &Flux::KustomizationDiff::hasOnlyWarnings));
    co_return isTrouble ? Exit::Trouble : Exit::Success;
}

Result<Job> prepareDiff(const Arguments &arguments, const Invocation & /*invocation*/)
{
    const Result<OutputFormat> output = arguments.output({OutputFormat::Markdown, OutputFormat::GitHub});
    if (!output)
        return failure(output.error());
    const Result<CheckoutOptions> checkout = CheckoutOptions::fromOperand(arguments);
    if (!checkout)
        return failure(checkout.error());
    if (!arguments.has(baseFlag))
        return arguments.wrongOperands();
    const DiffOptions options{*checkout, *output, arguments.value(baseFlag), arguments.has(exitCodeFlag)};
    return offline(std::bind_front(printDiff, options));
}

} // namespace

Command diffCommand()
{
    return {u"diff"_s, u"ENTRY --base REF"_s, u"Print the objects that differ from a Git ref"_s,
            CheckoutOptions::flags() << outputFlag << baseFlag << exitCodeFlag, prepareDiff};
}

} // namespace Pilothouse
