#include "controllers/kustomizations/apply/sources/standing.h"

#include "controllers/kustomizations/apply/sources/mismatch.h"
#include "core/base/text.h"

namespace Pilothouse::Flux {
namespace {

QString commitIn(const QString &revision)
{
    return revision.section(u':', -1);
}

class Judge
{
public:
    Judge(const SourceFacts &facts, const WorkingCopy &copy)
        : m_facts(facts)
        , m_copy(copy)
        , m_live(facts.id.type, facts.live)
        , m_spec(facts.effective)
        , m_repository(facts.live.isEmpty() ? m_spec.repository : SourceSpec(facts.live).repository)
        , m_isMapped(copy.mapped.contains(facts.id))
        , m_clone(m_isMapped ? *copy.mapped.constFind(facts.id) : copy.clone)
    {
    }

    [[nodiscard]] Standing run() const
    {
        Standing standing{.mismatches = mismatchesOfSource(m_facts), .clone = &m_clone};
        if (m_facts.id.type != gitRepositoryKind) {
            // A pipeline fills it, from whichever folder and after whichever steps it likes.
            if (!m_isMapped)
                standing.refusal = elsewhere(u"is not fetched from Git, so no checkout is known to hold its files"_s);
            return standing;
        }

        standing.refusal = m_isMapped ? std::nullopt : refusal();
        const bool isRemote = isAmong(m_repository, m_clone.remotes);
        if (!isRemote && isDoubted())
            standing.mismatches.append(u"its source "_s + otherRepository());
        if (m_isMapped && !meetsPin())
            standing.mismatches.append(u"its source "_s + missedPin());
        if (m_spec.verifiesSignatures && (!isCommit() || commitIn(m_live.revision) != m_clone.commit))
            standing.mismatches.append(
                u"its source takes only signed commits, and Flux has not verified these files"_s);
        // Flux starts from the top of a repository, wherever the paths would resolve.
        if (!m_isMapped && !(isRemote && m_copy.isRootGuessed))
            standing.root = m_copy.root;
        if (isCommit())
            standing.revision = revision();
        return standing;
    }

private:
    /// Whether the checkout defines the source as itself.
    [[nodiscard]] bool isSelfDefined() const
    {
        return !m_facts.written.isEmpty() && m_copy.claimed.contains(m_facts.id);
    }
    [[nodiscard]] bool isHome() const { return isSelfDefined() || m_facts.id == Sources::bootstrap(); }

    /// Whether it is wrong that no remote is the source's repository. A fork or a mirror has its own files' word.
    [[nodiscard]] bool isDoubted() const
    {
        if (m_isMapped)
            return m_clone.isTop && !m_clone.remotes.isEmpty() && !m_repository.isEmpty();
        return !m_facts.live.isEmpty()
               && !(isSelfDefined() && isAmong(m_repository, {SourceSpec(m_facts.written).repository}));
    }

    [[nodiscard]] std::optional<Error> refusal() const
    {
        if (m_facts.effective.isEmpty() && !isHome())
            return elsewhere(u"is neither in the cluster nor in the checkout"_s);
        if (!isHome() && !isAmong(m_repository, m_clone.remotes))
            return elsewhere(otherRepository());
        if (!standsForBranch())
            return elsewhere(u"follows another branch, "_s + m_spec.branch);
        if (meetsPin())
            return std::nullopt;
        Error error = elsewhere(missedPin());
        error.advice = u"Apply the cluster's artifact, or check that commit out. --commit names one too."_s;
        return error;
    }

    [[nodiscard]] Error elsewhere(const QString &why) const
    {
        const QString source = m_facts.id.text();
        return {
            Error::Kind::Refused, u"Its source, %1, %2."_s.arg(source, oneLine(why, 600)),
            u"Apply the cluster's artifact, or name a folder that holds its files: --source %1=FOLDER."_s.arg(source)};
    }

    [[nodiscard]] QString otherRepository() const
    {
        if (m_clone.remotes.isEmpty())
            return u"is %1, and the checkout has no remote"_s.arg(m_repository);
        return u"is %1, but the checkout is a clone of %2"_s.arg(m_repository, listed(m_clone.remotes));
    }

    [[nodiscard]] QString missedPin() const
    {
        return u"is pinned to %1, and these files are not known to be that commit's"_s.arg(
            m_spec.pin.value_or(Pin()).text());
    }

    /// A checkout is work towards one branch, and not towards every branch that some source follows.
    [[nodiscard]] bool standsForBranch() const
    {
        const QString &branch = m_spec.branch;
        const auto namesIt = [&branch](const QString &ref) {
            return ref == u"refs/heads/"_s + branch
                   || (ref.startsWith(u"refs/remotes/") && ref.section(u'/', 3) == branch);
        };
        if (branch.isEmpty() || branch == m_clone.branch || (isCommit() && std::ranges::any_of(m_clone.refs, namesIt)))
            return true;
        if (!m_facts.parentBranch.isEmpty())
            return branch == m_facts.parentBranch;
        return isHome() || branch == u"main" || branch == u"master";
    }

    [[nodiscard]] bool isCommit() const
    {
        const auto counts = [this](const QString &path) {
            return m_spec.recursesSubmodules || !m_clone.isInSubmodule(path);
        };
        return !m_clone.commit.isEmpty() && std::ranges::none_of(m_clone.uncommitted, counts);
    }

    /// Whether the cluster's artifact was made for the present ref.
    [[nodiscard]] bool isArtifactCurrent() const
    {
        return !m_live.revision.isEmpty() && m_live.observedGeneration == m_live.generation
               && SourceSpec(m_facts.live).pin == m_spec.pin;
    }

    [[nodiscard]] bool meetsPin() const
    {
        if (!m_spec.pin)
            return true;
        if (!isCommit())
            return false;
        if (m_spec.pin->kind == Pin::Kind::Commit)
            return m_spec.pin->value == m_clone.commit;
        // The tags here may be older than the remote's, so Flux's own answer comes first.
        if (isArtifactCurrent())
            return commitIn(m_live.revision) == m_clone.commit;
        return m_spec.pin->kind == Pin::Kind::Ref && m_clone.refs.contains(m_spec.pin->value);
    }

    [[nodiscard]] QString revision() const
    {
        if (commitIn(m_live.revision) == m_clone.commit && (!m_spec.pin || isArtifactCurrent()))
            return m_live.revision;
        const QString label = m_spec.pin && meetsPin() ? m_spec.pin->label : m_clone.branch;
        return (label.isEmpty() ? u"sha1:"_s : label + u"@sha1:"_s) + m_clone.commit;
    }

    const SourceFacts &m_facts;
    const WorkingCopy &m_copy;
    FluxObject m_live;
    SourceSpec m_spec;
    QString m_repository; ///< The cluster's word counts, even if the checkout is about to change it.
    bool m_isMapped;
    const Clone &m_clone;
};

} // namespace

Standing Standing::of(const SourceFacts &facts, const WorkingCopy &copy)
{
    return Judge(facts, copy).run();
}

} // namespace Pilothouse::Flux
