#include "core/incidents/deduction.h"

#include "core/objects/kinds.h"

namespace Pilothouse::Incidents {
namespace {

class Deduction
{
public:
    explicit Deduction(const Inquiry &inquiry)
        : m_inquiry(inquiry)
    {
    }

    QList<Statement> run()
    {
        denyExcuses(m_inquiry.asked);
        for (const QList<Suspect> &suspects : m_inquiry.accused) {
            for (const Suspect &suspect : suspects)
                denyExcuses(suspect.id);
        }
        for (const auto &[row, suspects] : m_inquiry.accused.asKeyValueRange())
            m_statements.append(Statement{{row, State::Skipped, {}, linksTo(suspects)}});
        for (const ObjectId &id : m_inquiry.noticed)
            judge(id);
        addAsked();
        for (Statement &statement : m_statements) {
            if (const QString role = m_roles.value(statement.id); !role.isEmpty())
                statement.message.prepend(role + u' ');
        }
        return m_statements;
    }

private:
    enum class Verdict { Sound, Excused, Failing };

    [[nodiscard]] Finding findingOf(const ObjectId &id) const { return m_inquiry.sightings.value(id).finding; }

    void denyExcuses(const ObjectId &id)
    {
        if (m_inexcusable.contains(id))
            return;
        m_inexcusable.insert(id);
        for (const Suspect &suspect : findingOf(id).suspects)
            denyExcuses(suspect.id);
    }

    QList<Link> linksTo(const QList<Suspect> &suspects)
    {
        QList<Link> links;
        for (const Suspect &suspect : suspects) {
            if (isGuilty(suspect))
                links.append({suspect.id, suspect.kind, true});
        }
        return links;
    }

    bool isGuilty(const Suspect &suspect)
    {
        const ObjectId &id = suspect.id;
        if (!suspect.blame.isEmpty()) {
            m_statements.append(Statement{{id, State::Failed, suspect.blame}});
            return true;
        }
        if (m_inquiry.rows.contains(id))
            return m_inquiry.rows.value(id) != State::Ready;
        if (!suspect.role.isEmpty() && !m_roles.contains(id))
            m_roles.insert(id, suspect.role);

        const Sighting::Existence existence = m_inquiry.sightings.value(id).existence;
        if (existence == Sighting::Existence::Present)
            return judge(id) == Verdict::Failing;
        const bool isMissing = existence == Sighting::Existence::Missing
                                   ? suspect.absence != Suspect::Absence::Harmless
                                   : suspect.absence == Suspect::Absence::Reported;
        if (isMissing)
            m_statements.append(
                Statement{{id, State::Failed, u"%1 %2 does not exist."_s.arg(id.type.kind, id.path()), {}, true}});
        return isMissing;
    }

    Verdict judge(const ObjectId &id)
    {
        if (m_verdicts.contains(id))
            return m_verdicts.value(id);
        // In a loop, the one that is met again is taken to be sound, so that the other is the cause.
        m_verdicts.insert(id, Verdict::Sound);
        const Finding finding = findingOf(id);
        const QList<Link> links = linksTo(finding.suspects);
        const Verdict verdict = links.isEmpty() ? verdictOnItsOwn(finding) : Verdict::Failing;
        if (verdict == Verdict::Failing)
            m_statements.append(statementOn(id, finding, links));
        return *m_verdicts.insert(id, verdict);
    }

    [[nodiscard]] Verdict verdictOnItsOwn(const Finding &finding) const
    {
        if (finding.trouble.isEmpty())
            return Verdict::Sound;
        const auto isExcused = [this](const Suspect &suspect) {
            return m_verdicts.value(suspect.id) == Verdict::Excused;
        };
        const bool hasExcuse = finding.isExcusedAt(m_inquiry.now)
                               || (finding.isSymptom && std::ranges::any_of(finding.suspects, isExcused));
        return hasExcuse && !m_inexcusable.contains(finding.id) ? Verdict::Excused : Verdict::Failing;
    }

    static Statement statementOn(const ObjectId &id, const Finding &finding, const QList<Link> &links)
    {
        Statement statement{{id, links.isEmpty() ? State::Failed : State::Blocked,
                             finding.trouble.isEmpty() ? finding.troubleIfHeld : finding.trouble, links}};
        for (const ObjectId &product : finding.products)
            statement.products.append({product});
        statement.details = {finding.uid,      finding.since, finding.next,   finding.likeness,
                             finding.isOutage, finding.log,   finding.manager};
        return statement;
    }

    void addAsked()
    {
        const ObjectId &id = m_inquiry.asked;
        if (!m_inquiry.sightings.contains(id) || judge(id) == Verdict::Failing)
            return;
        const bool exists = m_inquiry.sightings.value(id).existence == Sighting::Existence::Present;
        Statement statement{{id, exists ? State::Ready : State::Skipped, u"Nothing is known against it."_s}};
        statement.isLastResort = !exists || id.type != podKind;
        if (!statement.isLastResort)
            statement.message = u"It is ready, or has succeeded."_s;
        statement.details.uid = findingOf(id).uid;
        m_statements.append(statement);
    }

    const Inquiry &m_inquiry;
    QSet<ObjectId> m_inexcusable;
    QHash<ObjectId, Verdict> m_verdicts;
    QHash<ObjectId, QString> m_roles;
    QList<Statement> m_statements;
};

} // namespace

QList<Statement> deduce(const Inquiry &inquiry)
{
    return Deduction(inquiry).run();
}

} // namespace Pilothouse::Incidents
