#pragma once

#include "controllers/kustomizations/source/glob.h"

#include <QStringList>

namespace Pilothouse::Flux {

/// Patterns in gitignore's syntax, applied as Flux does: the last match decides, and every path is tested by itself,
/// so that "!" can bring a file back from below an excluded folder.
class IgnoreRules
{
public:
    /// Adds the lines of \a text, which hold for what is below \a folder.
    void add(const QString &text, const QString &folder = {});

    [[nodiscard]] qsizetype count() const { return m_rules.size(); }
    [[nodiscard]] bool ignores(const QString &path, bool isFolder) const;

private:
    struct Rule
    {
        [[nodiscard]] bool matches(const QStringList &names, bool isFolder) const;

        QString folder;
        QList<std::optional<Glob>> segments = {}; ///< No value stands for "**".
        bool includes = false;
        bool needsFolder = false;
    };

    QList<Rule> m_rules;
};

} // namespace Pilothouse::Flux
