pilothouse_library(pilothouse_core
    base/async.cpp base/async.h
    base/clock.cpp base/clock.h
    base/files.cpp base/files.h
    base/jsonview.cpp base/jsonview.h
    base/markdown.cpp base/markdown.h
    base/result.h
    base/text.cpp base/text.h
    base/tunable.h
    graph/causeindex.cpp graph/causeindex.h
    graph/cycles.cpp graph/cycles.h
    graph/graph.cpp graph/graph.h
    graph/relation.h
    graph/state.cpp graph/state.h
    incidents/causemap.cpp incidents/causemap.h
    incidents/consumer.cpp incidents/consumer.h
    incidents/dependents.cpp incidents/dependents.h
    incidents/investigator.cpp incidents/investigator.h
    incidents/report.cpp incidents/report.h
    incidents/tracer.cpp incidents/tracer.h
    kube/authenticator.cpp kube/authenticator.h
    kube/client.cpp kube/client.h
    kube/cluster.cpp kube/cluster.h
    kube/contextconfig.cpp kube/contextconfig.h
    kube/credentials.h
    kube/discovery.cpp kube/discovery.h
    kube/event.cpp kube/event.h
    kube/exchange.cpp kube/exchange.h
    kube/execplugin.cpp kube/execplugin.h
    kube/feedstatus.cpp kube/feedstatus.h
    kube/kubeconfig.cpp kube/kubeconfig.h
    kube/kubeconfigwatcher.cpp kube/kubeconfigwatcher.h
    kube/lease.h
    kube/list.cpp kube/list.h
    kube/logs.cpp kube/logs.h
    kube/object.cpp kube/object.h
    kube/objectcache.cpp kube/objectcache.h
    kube/privatekey.cpp kube/privatekey.h
    kube/proxy.cpp kube/proxy.h
    kube/request.cpp kube/request.h
    kube/store.cpp kube/store.h
    kube/transport.cpp kube/transport.h
    kube/wakemonitor.cpp kube/wakemonitor.h
    kube/watcher.cpp kube/watcher.h
    kube/watchframes.cpp kube/watchframes.h
    kube/writepermit.h
    runtime/automaticmode.cpp runtime/automaticmode.h
    runtime/clusterdestination.cpp runtime/clusterdestination.h
    runtime/controller.cpp runtime/controller.h
    runtime/counterpart.cpp runtime/counterpart.h
    runtime/destination.h
    runtime/eventrecorder.cpp runtime/eventrecorder.h
    runtime/executor.cpp runtime/executor.h
    runtime/fields.cpp runtime/fields.h
    runtime/inlinecredentials.cpp runtime/inlinecredentials.h
    runtime/journal.cpp runtime/journal.h
    runtime/leadership.cpp runtime/leadership.h
    runtime/masking.cpp runtime/masking.h
    runtime/plan.cpp runtime/plan.h
    runtime/reconciler.cpp runtime/reconciler.h
    runtime/secretvalues.cpp runtime/secretvalues.h
    runtime/session.cpp runtime/session.h
    runtime/workqueue.cpp runtime/workqueue.h
    runtime/writegate.cpp runtime/writegate.h
    yaml/linebreaks.cpp yaml/linebreaks.h
    yaml/reader.cpp yaml/reader.h
    yaml/scalar.cpp yaml/scalar.h
    yaml/writer.cpp yaml/writer.h
)
# simdjson defines a macro, which all who share the precompiled header must have.
target_link_libraries(pilothouse_core
    PUBLIC Qt6::Core Qt6::Network QCoro6::Coro simdjson::simdjson
    PRIVATE OpenSSL::Crypto yaml-cpp::yaml-cpp
)
target_precompile_headers(pilothouse_core PRIVATE ${pilothouse_common_headers})
