#include "controllers/kustomizations/render/reporter.h"

#include "controllers/kustomizations/render/crosschecks.h"
#include "controllers/kustomizations/render/explain.h"
#include "controllers/kustomizations/render/suspicions.h"

namespace Pilothouse::Flux {

/// Charts make most of the objects, and masking them again for each glimpse would slow the render down.
Report Reporter::glimpseOf(Survey survey, World &world) const
{
    for (Survey::Maker &maker : survey.makers) {
        if (maker.state == State::Ready)
            maker.output = {};
    }
    if (ConcealmentMemo concealed = m_concealed; !world.options.showsSecrets)
        conceal(survey, world.secretVariables, concealed);
    return explain(survey, world);
}

Report Reporter::finalReportOf(Survey survey, World &world, Builder &builder, const StopToken &stop)
{
    for (Survey::Entry &entry : survey.entries) {
        if (const Kustomization &own = *entry.kustomization; !own.isImplied && !entry.parent)
            entry.definition = wiped(Manifest(own.json, own.origin), false);
    }
    if (world.options.checksSchemas)
        validate(survey, world, m_validated, stop);
    confirmSuspicions(survey, world);
    if (!world.options.showsSecrets) {
        conceal(survey, world.secretVariables, m_concealed);
        for (const Row *row : survey.producers()) {
            if (row->output && !row->output->inputsDigest.isEmpty())
                builder.keepOnDisk(*row->output);
        }
    }
    Report report = explain(survey, world);
    crossCheck(report, stop);
    for (Row &row : report.rows)
        row.warnings = folded(row.warnings);
    return report;
}

} // namespace Pilothouse::Flux
