#pragma once

#include "app/cli/checkout.h"
#include "app/cli/selection.h"
#include "controllers/kustomizations/apply/chain.h"

namespace Pilothouse {

inline const Flag localFlag{u"local"_s, {}, u"kustomizations: apply from here, in place of asking Flux"_s};
inline const Flag withDependenciesFlag{u"with-dependencies"_s, {}, u"--local: first apply all that it needs"_s};
inline const Flag continueAnywayFlag{
    u"continue-anyway"_s, {}, u"--local: pass over health checks that cannot be evaluated"_s};

/// The flags of --local.
struct LocalOptions
{
    /// Those that plan, reconcile and run all take.
    static QList<Flag> flags();
    static Result<LocalOptions> read(const Arguments &arguments, const QStringList &controllers);

    bool isOn = false;
    CheckoutOptions checkout = {};
    QString commit = {};
    bool withDependencies = false;
    bool continuesAnyway = false;
    QStringList overridden = {};
    QMap<QString, QString> remoteContexts = {}; ///< By the name of a ConfigMap.
};

/// Opens the checkout, if there is one, and says which commit that is.
Task<Result<Flux::Choices>> localChoices(LocalOptions local, Invocation invocation, StopToken stop);

/// The selected Kustomizations, previewed.
Task<Result<std::shared_ptr<Flux::Chain>>> previewChain(Session &session, Selection selection, LocalOptions local,
                                                        Invocation invocation, StopToken stop);

/// A fault of the Kustomization's own is status 1, and one of ours is 2.
Result<Exit> worseOf(const Result<Exit> &exit, const Error &error);

} // namespace Pilothouse
