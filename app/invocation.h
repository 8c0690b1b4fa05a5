#pragma once

#include "app/features.h"
#include "app/tuning.h"
#include "controllers/kustomizations/render/checkout.h"

namespace Pilothouse {

enum class Command { Window, Status, Plan, Reconcile, Run, Render, Diff, Graph, Why, Help, Version };
enum class OutputFormat { Text, Json, Yaml, Markdown, Dot, Svg, Png };

/// The flags of --local.
struct LocalApply
{
    bool isOn = false;
    bool withDependencies = false;
    bool continuesAnyway = false;
    QString commit;
    QStringList overridden;
    QMap<QString, QString> remoteContexts; ///< By the name of a ConfigMap.
};

/// The command line, checked.
struct Invocation
{
    /// \a arguments starts with the program's name.
    static Result<Invocation> parse(const QStringList &arguments);

    [[nodiscard]] Result<TunableValues> tuning(const TunableValues &stored) const { return tuned(flags, stored); }
    /// Only run takes more than one.
    [[nodiscard]] QStringList namespaces() const { return namespaceName.split(u',', Qt::SkipEmptyParts); }

    [[nodiscard]] Flux::BuildOptions buildOptions(const TunableValues &tuning) const;

    [[nodiscard]] bool writes() const { return command == Command::Reconcile || command == Command::Run; }

    Command command = Command::Window;
    QStringList controllers;
    QString object; ///< "NS/NAME" or "KIND/NS/NAME".
    QString kubeconfig;
    QString context;
    QString namespaceName;
    OutputFormat output = OutputFormat::Text;
    QString view;
    QString screenshot;
    bool all = false;
    bool yes = false;
    bool exitCode = false;
    bool dryRun = false;
    bool listsFailingPulls = false;
    QString action; ///< In place of the controller's usual reconcile.
    Duration timeout = 5min;
    bool hasTimeout = false;
    LocalApply local;
    TunableValues flags;

    Flux::Target repository; ///< With no entry, the command is about the cluster.
    QString changedSince;
    QString base;
    Flux::TextMap variables;
    bool usesCache = true;
    bool showsSecrets = false;
    bool allowsRemoteBases = false;
};

QString helpText();

} // namespace Pilothouse
