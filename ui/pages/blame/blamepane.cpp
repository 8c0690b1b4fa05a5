#include "ui/pages/blame/blamepane.h"

#include "controllers/kustomizations/blame/blame.h"
#include "core/base/text.h"
#include "core/session/livefield.h"
#include "core/yaml/writer.h"
#include "ui/pages/repository/repository.h"
#include "ui/tabs/detailtext.h"

namespace Pilothouse {

namespace {

using Style = Span::Style;

QList<Paragraph> describeWriters(const Result<LiveField> &live)
{
    if (!live || live->writers.isEmpty())
        return remark(live ? BlamePane::tr("The cluster has no record of who wrote it.") : live.error().text());
    QList<Paragraph> text;
    for (const FieldOwner &writer : live->writers) {
        text.append({{{BlamePane::tr("Written by "), Style::Muted},
                      {writer.manager + u"  "_s},
                      ageOf(writer.time, Clock::system().now())}});
    }
    return text;
}

QList<Paragraph> describeOrigin(const Flux::FieldOrigin &origin)
{
    const QString how = origin.howName().replace(u'-', u' ') + u' ' + origin.subject;
    const Span place{origin.location.text(), origin.isOnDisk ? Style::Link : Style::Normal,
                     origin.isOnDisk ? QVariant::fromValue(origin.location) : QVariant()};
    const Span role =
        origin.decides ? Span{BlamePane::tr("Set by "), Style::Strong} : Span{BlamePane::tr("Over "), Style::Muted};
    QList<Paragraph> text{{{role, {how, role.style}}, Paragraph::Shape::Section}, {{place}}};
    if (const Flux::CommitSummary &commit = origin.commit; !commit.name.isEmpty())
        text.append(
            {{{u"%1 %2 · %3  "_s.arg(commit.shortName(), oneLine(commit.subject, 80), commit.author), Style::Muted},
              ageOf(commit.time, Clock::system().now())}});
    return origin.isUncommitted ? text + remark(BlamePane::tr("Not committed")) : text;
}

QList<Paragraph> describeBlame(const Result<Flux::Blame> &blame, const std::optional<QJsonValue> &liveValue)
{
    if (!blame || blame->origins.isEmpty())
        return remark(blame ? blame->doubt : blame.error().text());
    QList<Paragraph> text;
    if (liveValue && *liveValue != blame->value) {
        const QString value = oneLine(Yaml::write(blame->value).trimmed(), 200);
        text.append({{{BlamePane::tr("The checkout has %1.").arg(value), Style::Warning}}});
    }
    for (const Flux::FieldOrigin &origin : blame->origins)
        text += describeOrigin(origin);
    return text;
}

} // namespace

BlamePane::BlamePane(Repository &repository, Session *session)
    : DocumentView(u"blame"_s, tr("Where the field is set"))
    , m_repository(repository)
    , m_session(session)
{
    hide();
    connect(this, &DocumentView::linkClicked, this,
            [this](const QVariant &link) { m_repository.openInEditor(link.value<Location>()); });
}

void BlamePane::present(const ObjectId &id, const FieldAddress &field)
{
    show();
    m_load = std::make_unique<Scope>();
    load(id, field, m_load->token());
}

void BlamePane::dismiss()
{
    m_load.reset();
    hide();
}

Task<> BlamePane::load(ObjectId id, FieldAddress field, StopToken stop)
{
    QList<Paragraph> text{{{{field.text(), Style::CodeKey}}}};
    std::optional<QJsonValue> liveValue;
    setParagraphs(text + remark(tr("Looking…")));
    if (m_session) {
        const Result<LiveField> live = co_await LiveField::read(m_session, id, field, stop);
        if (stop.stop_requested())
            co_return;
        liveValue = live ? std::optional(live->value) : std::nullopt;
        text += describeWriters(live);
        setParagraphs(text + remark(tr("Looking in the checkout…")));
    }

    const std::optional<Repository::Opened> opened = co_await m_repository.whenOpened(stop);
    if (stop.stop_requested())
        co_return;
    if (!opened) {
        setParagraphs(text + remark(tr("Open its repository (Ctrl+O) to see which line sets it.")));
        co_return;
    }
    const Result<Flux::Blame> blame = co_await Flux::Blame::of(opened->renderer, opened->checkout, id, field, stop);
    if (!stop.stop_requested())
        setParagraphs(text + describeBlame(blame, liveValue));
}

} // namespace Pilothouse
