#pragma once

#include "app/cli/arguments.h"
#include "app/cli/terminal.h"
#include "core/base/async.h"
#include "core/settings/tunable.h"

namespace Pilothouse {

/// What the flags that go with every command have said.
struct Invocation
{
    /// Only run takes more than one.
    [[nodiscard]] QStringList namespaces() const { return namespaceName.split(u',', Qt::SkipEmptyParts); }

    [[nodiscard]] bool namesSeveralContexts() const { return takesAllContexts || contexts.size() > 1; }

    QString kubeconfig;
    QString context;
    QString namespaceName;
    TunableValues flags;
    bool isVerbose = false;
    bool writes = false;
    TunableValues options = {}; ///< The flags over the settings, once those have been read.
    QStringList warnings = {}; ///< From starting up, for the window to show.
    QStringList contexts = {}; ///< Each that was named. Most commands take only the last, as kubectl does.
    bool takesAllContexts = false;
};

/// A command whose own operands and flags have been checked.
struct Job
{
    enum class Display { None, Offscreen, Screen };

    std::function<Task<Result<Exit>>(Invocation, StopToken)> run;
    Display display = Display::None;
};

struct Command
{
    QString name; ///< Empty for the window.
    QString operands;
    QString help;
    QList<Flag> flags;
    Result<Job> (*prepare)(const Arguments &arguments, const Invocation &invocation);
    bool writes = false;
    bool takesSeveralNamespaces = false;
};

} // namespace Pilothouse
