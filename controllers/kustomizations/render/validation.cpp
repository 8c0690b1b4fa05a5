#include "controllers/kustomizations/render/validation.h"

#include "core/base/text.h"
#include "core/objects/kinds.h"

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
            for (const RenderedObject &object : row->objects()) {
                if (object.id.type == crdKind)
                    m_own.add(Manifest(object.unmasked));
            }
        }
        for (const Manifest &object : world.clusterObjects)
            m_ofCluster.add(object);
    }

    [[nodiscard]] std::pair<Schemas, Schemas> schemas() const { return {m_own, m_ofCluster}; }

    [[nodiscard]] QList<SchemaFindings> check(const Output &output) const
    {
        QList<SchemaFindings> findings;
        for (const RenderedObject &object : output.objects)
            findings.append((isByCluster(object) ? m_ofCluster : m_own).check(object.unmasked));
        return findings;
    }

    void report(const QList<SchemaFindings> &findings, Row &row) const
    {
        QList<Error> errors;
        for (qsizetype index = 0; const RenderedObject &object : row.output->objects) {
            const SchemaFindings &faults = findings.at(index++);
            if (!faults) {
                row.unchecked.append(object.id);
                continue;
            }
            ++row.checkedCount;
            for (const SchemaFault &fault : faults->mid(0, mostFaultsOfOneRow - errors.size())) {
                const QString message = u"%1 would refuse %2 %3: %4 %5."_s.arg(
                    isByCluster(object) ? u"By the cluster's CRD, the server"_s : u"The server"_s, object.id.type.kind,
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
    [[nodiscard]] bool isByCluster(const RenderedObject &object) const
    {
        return !m_own.hasCrdOf(object.id.type) && m_ofCluster.hasCrdOf(object.id.type);
    }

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

void validate(Survey &survey, const World &world, ValidationMemo &memo, const StopToken &stop)
{
    const Validation validation(survey, world);
    QList<Row *> rows = survey.producers();
    rows.removeIf([](const Row *row) { return !row->output || !row->isRendered(); });
    const auto check = [&](const Output &output) {
        return stop.stop_requested() ? QList<SchemaFindings>() : validation.check(output);
    };
    const std::vector<QList<SchemaFindings>> findings = memo.run(validation.schemas(), outputsOf(rows), check);
    for (qsizetype i = 0; i < rows.size() && !stop.stop_requested(); ++i)
        validation.report(findings[i], *rows[i]);
}

} // namespace Pilothouse::Flux
