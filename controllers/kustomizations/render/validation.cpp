#include "controllers/kustomizations/render/validation.h"

#include "controllers/kustomizations/schemas/schemas.h"
#include "core/base/text.h"

namespace Pilothouse::Flux {
namespace {

constexpr qsizetype mostFaultsOfOneRow = 50;

class Validation
{
public:
    Validation(Survey &survey, const World &world)
        : m_survey(survey)
    {
        for (const Row *row : survey.producers()) {
            for (const RenderedObject &object : row->objects())
                m_own.add(Manifest(object.unmasked));
        }
        for (const Manifest &object : world.clusterObjects)
            m_ofCluster.add(object);
    }

    void check(Row &row) const
    {
        QList<Error> errors;
        for (const RenderedObject &object : row.objects()) {
            const bool isByCluster = !m_own.hasCrdOf(object.id.type) && m_ofCluster.hasCrdOf(object.id.type);
            const std::optional<QList<SchemaFault>> faults = (isByCluster ? m_ofCluster : m_own).check(object.unmasked);
            if (!faults) {
                row.unchecked.append(object.id);
                continue;
            }
            ++row.checkedCount;
            for (const SchemaFault &fault : faults->mid(0, mostFaultsOfOneRow - errors.size())) {
                const QString message = u"%1 would refuse %2 %3: %4 %5."_s.arg(
                    isByCluster ? u"By the cluster's CRD, the server"_s : u"The server"_s, object.id.type.kind,
                    object.id.name, oneLine(fault.field, 300), fault.problem);
                errors.append(errorAt(message + adviceOn(fault, object, row), locate(fault, object, row)));
            }
        }
        if (errors.isEmpty())
            return;
        row.fail(State::Failed, errors.takeFirst());
        row.isInvalid = true;
        for (const Error &error : std::as_const(errors))
            row.warnings.append({error.message, error.location, row.installation ? QString() : error.location.text()});
    }

private:
    static QString adviceOn(const SchemaFault &fault, const RenderedObject &object, const Row &row)
    {
        if (!fault.needsQuotes)
            return {};
        return row.installation ? u" The chart prints it without quotes."_s
                                : u' ' + object.origin.adviceToQuote(fault.field);
    }

    [[nodiscard]] Location locate(const SchemaFault &fault, const RenderedObject &object, const Row &row) const
    {
        const auto maker = m_survey.makers.constFind(row.id);
        if (maker == m_survey.makers.cend() || !maker->release)
            return object.origin.exactly(fault.field);
        const Result<Values> values = Values::of(*maker->release, maker->inputs);
        return values.value_or(Values()).locateLike(fault.field, fault.value).value_or(object.origin.start);
    }

    const Survey &m_survey;
    Schemas m_own;
    Schemas m_ofCluster;
};

} // namespace

void validate(Survey &survey, const World &world, const StopToken &stop)
{
    const Validation validation(survey, world);
    for (Row *row : survey.producers()) {
        if (!stop.stop_requested())
            validation.check(*row);
    }
}

} // namespace Pilothouse::Flux
