#include "controllers/kustomizations/source/ignorerules.h"

#include "controllers/kustomizations/source/paths.h"

#include <ranges>

namespace Pilothouse::Flux {

void IgnoreRules::add(const QString &text, const QString &folder)
{
    for (QString line : text.split(u'\n')) {
        if (line.startsWith(u'#') || line.trimmed().isEmpty())
            continue;
        while (line.back().isSpace() && !line.endsWith(u"\\ "))
            line.chop(1);
        Rule rule{.folder = folder, .includes = line.startsWith(u'!'), .needsFolder = line.endsWith(u'/')};
        line.remove(0, rule.includes ? 1 : 0).chop(rule.needsFolder ? 1 : 0);
        if (!line.contains(u'/'))
            rule.segments.append(std::nullopt);
        for (const QString &segment : line.split(u'/', Qt::SkipEmptyParts))
            rule.segments.append(segment == u"**" ? std::nullopt : std::optional(Glob(segment)));
        if (!line.isEmpty())
            m_rules.append(rule);
    }
}

bool IgnoreRules::ignores(const QString &path, bool isFolder) const
{
    const QStringList names = path.split(u'/');
    for (const Rule &rule : m_rules | std::views::reverse) {
        if (path == rule.folder || !isWithin(path, rule.folder))
            continue;
        if (rule.matches(rule.folder.isEmpty() ? names : names.sliced(rule.folder.count(u'/') + 1), isFolder))
            return !rule.includes;
    }
    return false;
}

/// A pattern that matches a folder matches all that is in it.
bool IgnoreRules::Rule::matches(const QStringList &names, bool isFolder) const
{
    // Nearly all patterns are of one name, at any depth.
    if (segments.size() == 2 && !segments.first() && segments.last()) {
        const auto candidates = names | std::views::take(names.size() - (needsFolder && !isFolder ? 1 : 0));
        return std::ranges::any_of(candidates,
                                   [&glob = *segments.last()](const QString &name) { return glob.matches(name); });
    }
    QList<bool> reached(names.size() + 1);
    reached[0] = true;
    for (const std::optional<Glob> &segment : segments) {
        if (!segment) {
            std::fill(std::ranges::find(reached, true), reached.end(), true);
            continue;
        }
        const Glob &glob = *segment;
        for (qsizetype i = names.size(); i >= 0; --i)
            reached[i] = i > 0 && reached[i - 1] && glob.matches(names[i - 1]);
    }
    if (needsFolder && !isFolder)
        reached.last() = false;
    return reached.lastIndexOf(true) > 0;
}

} // namespace Pilothouse::Flux
