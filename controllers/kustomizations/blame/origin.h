#pragma once

#include "controllers/kustomizations/programs/githistory.h"

namespace Pilothouse::Flux {

/// One line that has a say in a field.
struct FieldOrigin
{
    enum class How {
        Base,
        Patch,
        Component,
        Generator,
        Transformer, ///< Such as images or targetNamespace.
        Variable,
        HelmValue,
        ChartDefault,
        Template,
        Input, ///< Any other way, such as a release's name, or the source of a replacement.
    };

    /// The word used in JSON.
    [[nodiscard]] QString howName() const
    {
        constexpr std::array names{"base",     "patch",      "component",     "generator", "transformer",
                                   "variable", "helm-value", "chart-default", "template",  "input"};
        return QString::fromLatin1(names.at(std::to_underlying(how)));
    }

    Location location;
    How how = How::Input;
    QString subject = {}; ///< The variable, the value or the transformer.
    bool decides = false; ///< An edit to the line has been seen to come out in the field.
    bool isOnDisk = false; ///< It is not in something that was fetched.
    bool isUncommitted = false;
    CommitSummary commit = {}; ///< It has no name if it is not known.
};

} // namespace Pilothouse::Flux
