#include "ui/pages/timeline/timelinetext.h"

#include "controllers/kustomizations/objects/moments.h"
#include "core/base/text.h"
#include "ui/pages/checkout/checkouttext.h"
#include "ui/tabs/detailtext.h"

#include <QLocale>

namespace Pilothouse {

namespace {

constexpr qsizetype mostMomentsShown = 400;

QList<Paragraph> describeMoment(const Moment &moment, bool isNarrow)
{
    using enum Span::Style;
    const Span time{moment.time.toLocalTime().toString(u"HH:mm:ss  "), Code};
    if (moment.kind == Moment::Kind::Unwatched)
        return {{{time, {moment.text, Warning}}}};
    const ObjectId &id = moment.object;
    const Span object{id.type.kind + u' ' + id.path(), Link, QVariant::fromValue(id)};
    const Span what{oneLine(Flux::textOf(moment)), moment.isBad ? Bad : Normal};
    if (isNarrow)
        return {{{time, object}, Paragraph::Shape::Section}, {{what}}};
    return {{{time, {moment.kindName().leftJustified(9), CodeKey}, object, {u"   "_s}, what}}};
}

} // namespace

QList<Paragraph> describeTimeline(const Timeline::Recorder::Excerpt &excerpt, bool isNarrow)
{
    QList<Paragraph> text;
    if (!excerpt.caveat.isEmpty())
        text.append({{{excerpt.caveat, Span::Style::Warning}}});
    QDate day;
    for (const Moment &moment : excerpt.moments.mid(0, mostMomentsShown)) {
        if (const QDate own = moment.time.toLocalTime().date(); std::exchange(day, own) != own)
            text += heading(QLocale().toString(day));
        text += describeMoment(moment, isNarrow);
    }
    if (const qsizetype more = excerpt.leftOut + excerpt.moments.size() - mostMomentsShown; more > 0)
        text += remark(QObject::tr("And %L1 earlier.").arg(more));
    return text;
}

QList<Paragraph> describeRegression(const Result<Flux::Regression> &regression)
{
    if (!regression)
        return remark(regression.error().text());
    QList<Paragraph> text;
    for (const Flux::CommitSummary &commit : regression->commits) {
        text.append({{{commit.shortName() + u"  "_s, Span::Style::Code},
                      {oneLine(commit.subject, 120)},
                      {u"  "_s + commit.author, Span::Style::Muted}}});
    }
    if (!regression->remark.isEmpty())
        text += remark(regression->remark);
    return text + describeChanges(regression->diff);
}

} // namespace Pilothouse
