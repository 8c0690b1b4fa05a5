#include "ui/pages/release/fluxdetails.h"

#include "ui/detail/detailpanel.h"
#include "ui/pages/blame/blamepane.h"
#include "ui/pages/release/releasetab.h"
#include "ui/pages/repository/repository.h"
#include "ui/pages/timeline/timelinetab.h"
#include "ui/tabs/detailtabs.h"
#include "ui/tabs/detailtext.h"

namespace Pilothouse {
namespace {

/// A link to where that Kustomization can be applied from here.
struct ChainOffer
{
    ObjectId id;

    bool operator==(const ChainOffer &) const = default;
};

Paragraph editLink(const Location &location)
{
    return {{{DetailPanel::tr("Open %1").arg(location.text()), Span::Style::Link, QVariant::fromValue(location)}}};
}

Advisor::Lead faultIn(const Flux::Row &failed, const Flux::Row &cause)
{
    QList<Paragraph> text{{{{DetailPanel::tr("Mend it in the checkout: %1").arg(failed.reason())}}}};
    for (const Location &location : {cause.nearMiss, failed.location}) {
        if (!location.file.isEmpty())
            text.append(editLink(location));
    }
    return {text, true};
}

Advisor::Lead mendedIn(const Flux::Row &cause, const ObjectId &user)
{
    const QString advice = DetailPanel::tr("The checkout has %1 %2. Push that, or apply it from here.");
    const Span offer{DetailPanel::tr("Go to %1, to apply it with its dependencies").arg(user.name), Span::Style::Link,
                     QVariant::fromValue(ChainOffer{user})};
    return {{{{{advice.arg(cause.id.type.kind, cause.id.name)}}}, {{offer}}}, true};
}

Advisor::Lead leadIn(const Flux::Report &report, const QList<ObjectId> &chain, const Incidents::CauseMap &map)
{
    const ObjectId &id = chain.first();
    const Flux::Row cause = report.rows.value(id);
    const bool isMissing = map.graph().nodes().value(id).missing;
    const ObjectId subject = isMissing ? chain.value(1) : id;
    if (const auto own = report.rows.constFind(subject);
        own != report.rows.cend() && own->state == State::Failed && !own->missing)
        return faultIn(*own, cause);
    if (isMissing && report.rows.contains(id) && !cause.missing && subject.type == Flux::kustomizationKind)
        return mendedIn(cause, subject);

    for (const ObjectId &link : chain) {
        const ObjectId written = report.rows.contains(link) ? link : map.detailsOf(link).manager.value_or(ObjectId());
        if (const Location location = report.rows.value(written).location; !location.file.isEmpty()) {
            const QString where = DetailPanel::tr("%1 %2 is written in the checkout.");
            Advisor::Lead lead{remark(where.arg(written.type.kind, written.name)) << editLink(location)};
            lead.text.first().shape = Paragraph::Shape::Section;
            return lead;
        }
    }
    return {};
}

} // namespace

void addFluxDetails(Session &session, Repository &repository, DetailPanel &panel)
{
    panel.addTab(new ReleaseTab(session, repository), DetailPanel::tr("Release"));
    panel.addTab(new TimelineTab(session, repository), DetailPanel::tr("Timeline"));
    auto *blame = new BlamePane(repository, &session);
    panel.tabs().addUnderYaml(blame);
    QObject::connect(&panel.tabs(), &DetailTabs::fieldChosen, blame, &BlamePane::present);
    QObject::connect(&panel.tabs(), &DetailTabs::objectReplaced, blame, &BlamePane::dismiss);

    panel.setLeadFinder([&session, &repository](const QList<ObjectId> &chain) {
        if (const Flux::LiveCheckout *checkout = repository.checkout())
            return leadIn(checkout->report(), chain, session.tracer().map());
        const auto isOfFlux = [](const ObjectId &id) { return id.type.group.endsWith(u".toolkit.fluxcd.io"); };
        if (std::ranges::any_of(chain, isOfFlux))
            QMetaObject::invokeMethod(&repository, &Repository::resume, Qt::QueuedConnection);
        return Advisor::Lead();
    });
    QObject::connect(&repository, &Repository::changed, &panel, &DetailPanel::showCauses);
    QObject::connect(&panel, &DetailPanel::linkClicked, &panel, [&repository, &panel](const QVariant &link) {
        if (const auto *offer = get_if<ChainOffer>(&link))
            emit panel.ownPageRequested(offer->id);
        else
            repository.openInEditor(link.value<Location>());
    });
}

} // namespace Pilothouse
