#include "app/commands/commands.h"

#include "app/cli/checkout.h"
#include "app/cli/diffjson.h"
#include "app/cli/selection.h"
#include "controllers/kustomizations/diff/annotations.h"
#include "controllers/kustomizations/diff/difftext.h"
#include "controllers/kustomizations/survey/survey.h"
#include "core/base/text.h"

namespace Pilothouse {
namespace {

const Flag againstFlag{u"against"_s, u"ENTRY"_s, u"diff: another entry to compare with, in place of a Git ref"_s};

struct DiffOptions
{
    CheckoutOptions checkout;
    OutputFormat output;
    QString base;
    QString otherEntry;
    bool exitCode;
};

Task<Result<Exit>> printDiff(DiffOptions options, Invocation invocation, StopToken stop)
{
    const Result<Flux::Checkout> checkout = co_await openCheckout(options.checkout.target, stop);
    if (!checkout)
        co_return failure(checkout.error());
    Result<Flux::Checkout> other = checkout;
    const QString ref = options.base;
    if (!options.otherEntry.isEmpty()) {
        Flux::Target target = options.checkout.target;
        target.entry = options.otherEntry;
        other = co_await openCheckout(target, stop);
        if (!other)
            co_return failure(other.error());
        options.base = u"./"_s + other->entry;
    }
    Flux::Renderer renderer(options.checkout.buildOptions(invocation.options));
    showFetches(renderer);
    const Result<Flux::Report> base = co_await renderer.renderSide(*other, ref, stop);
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
    if (arguments.has(baseFlag) == arguments.has(againstFlag))
        return arguments.wrongOperands();
    if (const Result<> given = arguments.refuseEmpty({againstFlag}); !given)
        return failure(given.error());
    const DiffOptions options{*checkout, *output, arguments.value(baseFlag), arguments.value(againstFlag),
                              arguments.has(exitCodeFlag)};
    return offline(std::bind_front(printDiff, options));
}

} // namespace

Command diffCommand()
{
    return {u"diff"_s, u"ENTRY (--base REF | --against ENTRY)"_s,
            u"Print the objects that differ from a Git ref, or another cluster's"_s,
            CheckoutOptions::flags() << outputFlag << baseFlag << againstFlag << exitCodeFlag, prepareDiff};
}

} // namespace Pilothouse
