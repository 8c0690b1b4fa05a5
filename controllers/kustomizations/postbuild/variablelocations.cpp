#include "controllers/kustomizations/postbuild/variablelocations.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {

VariableLocations::VariableLocations(const Inputs &inputs)
    : m_inputs(inputs)
{
}

void VariableLocations::read()
{
    // Escaped ones too: a parent's "$${A}" is the child's "${A}".
    static const QRegularExpression use(uR"(\$\{#?(\w+))"_s);
    for (const SourceFilePtr &file : m_inputs.files) {
        for (int number = 0; const QString &line : file->text().split(u'\n')) {
            ++number;
            if (!line.contains(u"${") || line.trimmed().startsWith(u'#'))
                continue;
            for (const QRegularExpressionMatch &match : use.globalMatch(line))
                m_lines[match.captured(1)][file->origin()].append(number);
        }
    }
}

Location VariableLocations::of(const QString &name, const Location &near)
{
    if (!std::exchange(m_isRead, true))
        read();
    const QMap<QString, QList<int>> files = m_lines.value(name);
    const QList<int> ownLines = files.value(near.file);
    if (const auto below = std::ranges::lower_bound(ownLines, near.line); below != ownLines.end())
        return {near.file, *below};
    for (const auto &[file, lines] : files.asKeyValueRange()) {
        if (file != near.file)
            return {file, lines.first()};
    }
    return near;
}

} // namespace Pilothouse::Flux
