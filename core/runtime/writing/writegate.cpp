#include "core/runtime/writing/writegate.h"

#include "core/base/log.h"
#include "core/runtime/writing/journal.h"

#include <QRandomGenerator>
#include <QUuid>

#include <array>

namespace Pilothouse {
namespace {

constexpr qsizetype maxJournalledFields = 100;

JournalEntry entryFor(const Step &step, const WriteOrigin &origin, const Destination::Address &address)
{
    constexpr std::array triggers{"click", "command", "automatic", "heartbeat"};
    JournalEntry entry;
    entry.id = QUuid::createUuid().toString(QUuid::WithoutBraces);
    entry.context = address.context;
    entry.server = address.server;
    entry.identity =
        step.impersonate.isEmpty() ? address.identity : u"%1 as %2"_s.arg(address.identity, step.impersonate);
    entry.run = origin.runId;
    entry.controller = origin.controller;
    entry.trigger = QString::fromLatin1(triggers.at(std::to_underlying(origin.trigger)));
    entry.verb = verbName(step.verb);
    entry.target = step.targetId();
    entry.reason = forDisplay(step.reason);
    for (const FieldChange &change : step.changes().mid(0, maxJournalledFields))
        entry.fields.append(pathText(change.path));
    return entry;
}

} // namespace

QString newRunId()
{
    return QString::number(QRandomGenerator::global()->generate(), 16).rightJustified(8, u'0');
}

WriteGate::WriteGate(Journal &journal, Clock &clock)
    : m_journal(journal)
    , m_clock(clock)
{
}

void WriteGate::addDestination(const QString &name, std::unique_ptr<Destination> destination)
{
    m_destinations.emplace(name, std::move(destination));
    if (m_opensUnlocked)
        m_unlocked.insert(name);
}

bool WriteGate::isLocked(const QString &destination) const
{
    return !m_unlocked.contains(destination) || !m_destinations.contains(destination);
}

void WriteGate::setLocked(bool locked, const QString &destination)
{
    if (locked == isLocked(destination))
        return;
    if (locked)
        m_unlocked.remove(destination);
    else
        m_unlocked.insert(destination);
    emit lockChanged();
}

void WriteGate::setAllLocked(bool locked)
{
    m_opensUnlocked = !locked;
    for (const auto &[name, destination] : m_destinations)
        setLocked(locked, name);
}

Task<Result<WriteReply>> WriteGate::write(Step step, WriteOrigin origin, StopToken stop)
{
    const Sender sender = std::bind_front(&WriteGate::send, this, step);
    return writeWith(sender, std::move(step), std::move(origin), std::move(stop));
}

Task<Result<WriteReply>> WriteGate::writeWith(Sender sender, Step step, WriteOrigin origin, StopToken stop)
{
    const WritePermit permit(false, [this, destination = step.destination, guard = origin.guard]() -> Result<> {
        if (isLocked(destination))
            return failure(Error::Kind::Refused, u"The %1 is locked."_s.arg(destination), u"Unlock it to write."_s);
        return guard();
    });
    if (const Result<> permitted = stop.stop_requested() ? cancelled() : permit.check(); !permitted)
        co_return failure(permitted.error());
    if (origin.trigger == WriteOrigin::Trigger::Heartbeat)
        co_return co_await sender(permit, stop);

    JournalEntry entry = entryFor(step, origin, m_destinations.at(step.destination)->address());
    entry.time = m_clock.now();
    if (const Result<> recorded = m_journal.record(entry); !recorded)
        co_return failure(recorded.error());

    Result<WriteReply> reply = co_await sender(permit, stop);
    entry.isConflict = failedWith(reply, Error::Kind::Conflict);
    if (reply && step.isReversible)
        entry.reversal = Reversal::of(step, reply->object);
    entry.message = reply ? reply->warnings.join(u'\n') : reply.error().message;
    if (!failedWith(reply, Error::Kind::UnknownOutcome))
        entry.outcome = reply ? JournalEntry::Outcome::Succeeded : JournalEntry::Outcome::Failed;
    qCInfo(runLog).noquote() << entry.run << entry.verb << entry.target << outcomeName(entry.outcome) << entry.message;
    if (const Result<> recorded = m_journal.record(entry); !recorded && reply)
        reply->warnings.append(recorded.error().message);
    co_return reply;
}

Task<Result<WriteReply>> WriteGate::dryRun(Step step, StopToken stop)
{
    if (!m_destinations.contains(step.destination))
        co_return failure(Error::Kind::Refused, u"No %1 is connected."_s.arg(step.destination));
    const WritePermit permit(true, [] { return Result<>(); });
    co_return co_await send(std::move(step), permit, std::move(stop));
}

Task<Result<WriteReply>> WriteGate::send(Step step, WritePermit permit, StopToken stop)
{
    Result<WriteReply> reply = co_await m_destinations.at(step.destination)->write(step, permit, stop);
    if (reply) {
        for (QString &warning : reply->warnings)
            warning = step.forDisplay(warning);
    } else {
        reply.error().message = step.forDisplay(reply.error().message);
    }
    co_return reply;
}

} // namespace Pilothouse
