#include "controllers/kustomizations/render/suspicions.h"

namespace Pilothouse::Flux {
namespace {

class Evidence
{
public:
    explicit Evidence(Survey &survey)
    {
        for (const Row *row : survey.producers()) {
            m_isWhole = m_isWhole && (row->isRendered() || row->isOrphan);
            if (!row->output)
                continue;
            m_matched += QSet(row->output->matchedTargets.cbegin(), row->output->matchedTargets.cend());
            for (const Variable &variable : row->output->variables) {
                if (variable.value)
                    m_defined.insert(variable.name);
            }
        }
    }

    [[nodiscard]] bool confirms(const Suspicion &suspicion, const Row &row) const
    {
        switch (suspicion.kind) {
        case Suspicion::Kind::UnmatchedTarget:
            return !m_matched.contains(suspicion.subject);
        case Suspicion::Kind::UnmatchedKind:
            return m_isWhole && !m_matched.contains(suspicion.subject);
        case Suspicion::Kind::Unsubstituted:
            return m_defined.contains(suspicion.subject);
        case Suspicion::Kind::ChangedType:
            break;
        }
        return row.checkedCount == 0 || std::ranges::contains(row.unchecked, suspicion.subject, &ObjectId::text);
    }

private:
    QSet<QString> m_matched;
    QSet<QString> m_defined;
    bool m_isWhole = true;
};

} // namespace

void confirmSuspicions(Survey &survey, const World &world)
{
    const Evidence evidence(survey);
    for (Row *row : survey.producers()) {
        if (!row->isRendered())
            continue;
        for (const Suspicion &suspicion : row->output->suspicions) {
            if (evidence.confirms(suspicion, *row))
                row->warnings.append(suspicion.warning);
        }
        row->warnings += world.unlisted.value(row->id);
    }
}

} // namespace Pilothouse::Flux
