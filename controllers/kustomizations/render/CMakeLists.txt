target_sources(pilothouse_kustomizations PRIVATE
    catalog.cpp catalog.h
    checkout.cpp checkout.h
    concealment.cpp concealment.h
    crosschecks.cpp crosschecks.h
    declarations.cpp declarations.h
    entries.cpp entries.h
    entrybuild.cpp entrybuild.h
    explain.cpp explain.h
    livecheckout.cpp livecheckout.h
    readiness.cpp readiness.h
    renderer.cpp renderer.h
    report.cpp report.h
    selection.cpp selection.h
    sources.cpp sources.h
    survey.cpp survey.h
)
