#pragma once

#include <QTreeWidget>

namespace Pilothouse {

namespace Consul {
struct Gathered;
}

/// The pod, the entries that it calls for, and what Consul holds, side by side.
class ComparisonView : public QTreeWidget
{
    Q_OBJECT

public:
    ComparisonView();

    /// It hides while there is nothing to compare.
    void present(const Consul::Gathered &gathered);

private:
    struct Line
    {
        QStringList cells;
        bool isHeading = false;
        bool differs = false;

        bool operator==(const Line &) const = default;
    };

    static QList<Line> linesFor(const Consul::Gathered &gathered);

    QList<Line> m_lines;
};

} // namespace Pilothouse
