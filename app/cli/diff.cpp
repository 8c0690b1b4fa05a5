#include "app/cli/commands.h"

#include "app/cli/checkout.h"
#include "controllers/kustomizations/diff/difftext.h"
#include "controllers/kustomizations/render/survey.h"
#include "core/base/text.h"

namespace Pilothouse {
namespace {

using namespace Flux;

QJsonObject objectJson(const ObjectDiff &object)
{
    QJsonObject json{{u"kind"_s, object.id.type.kind},
                     {u"group"_s, object.id.type.group},
                     {u"namespace"_s, object.id.namespaceName},
                     {u"name"_s, object.id.name},
                     {u"change"_s, changeName(object.change)}};
    QJsonArray fields;
    for (const FieldDiff &field : object.fields)
        fields.append(QJsonObject{{u"path"_s, field.path}, {u"before"_s, field.before}, {u"after"_s, field.after}});
    json[u"fields"] = fields;
    if (object.change != Change::Changed)
        json[u"object"] = object.object;
    return json;
}

QJsonDocument diffJson(const RenderDiff &diff)
{
    QJsonArray list;
    for (const KustomizationDiff &kustomization : diff.kustomizations) {
        QJsonArray objects;
        for (const ObjectDiff &object : kustomization.objects)
            objects.append(objectJson(object));
        list.append(QJsonObject{{u"namespace"_s, kustomization.id.namespaceName},
                                {u"name"_s, kustomization.id.name},
                                {u"change"_s, changeName(kustomization.change)},
                                {u"state"_s, stateName(kustomization.state)},
                                {u"message"_s, kustomization.note},
                                {u"objects"_s, objects}});
    }
    return QJsonDocument(list);
}

} // namespace

Task<Result<Exit>> diffCommand(Invocation invocation, TunableValues tuning, StopToken stop)
{
    const Result<Checkout> checkout = co_await openCheckout(invocation.repository, stop);
    if (!checkout)
        co_return failure(checkout.error());
    Renderer renderer(invocation.buildOptions(tuning));
    const Result<Report> base = co_await renderer.renderAt(invocation.base, *checkout, stop);
    if (!base)
        co_return failure(base.error());
    const Result<Report> report = co_await renderer.render(*checkout, {}, {}, stop);
    if (!report)
        co_return failure(report.error());
    if (base->rows.isEmpty() && report->rows.isEmpty())
        co_return failure(Error::Kind::NotFound,
                          u"No Flux Kustomization was found in %1."_s.arg(invocation.repository.entry));

    const auto compare = [base = *base, report = *report, stop] { return RenderDiff::between(base, report, stop); };
    const std::optional<RenderDiff> compared = co_await onWorker(compare, stop);
    if (!compared)
        co_return cancelled();
    RenderDiff diff = *compared;
    const auto isElsewhere = [&invocation](const ObjectId &id) {
        return !invocation.namespaceName.isEmpty() && id.type != fileKind
               && id.namespaceName != invocation.namespaceName;
    };
    diff.kustomizations.removeIf([&](const auto entry) { return isElsewhere(entry.key()); });
    diff.lackingSources.removeIf(isElsewhere);
    for (const ObjectId &id : std::as_const(diff.lackingSources))
        tell(oneLine(u"%1: %2"_s.arg(id.path(), report->rows.value(id).message)));
    if (invocation.output == OutputFormat::Json)
        printJson(diffJson(diff));
    else if (invocation.output == OutputFormat::Markdown)
        print(diffAsMarkdown(diff, invocation.base));
    else
        print(diffAsText(diff, invocation.base));

    const auto fails = [&](const Row &row) { return couldNotBeRendered(row) && !isElsewhere(row.id); };
    const bool isTrouble =
        std::ranges::any_of(report->listedRows(), fails) || (invocation.exitCode && !diff.kustomizations.isEmpty());
    co_return isTrouble ? Exit::Trouble : Exit::Success;
}

} // namespace Pilothouse
