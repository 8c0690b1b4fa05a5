#pragma once

#include <QCache>
#include <QStaticText>
#include <QStyledItemDelegate>

namespace Pilothouse {

/// Draws a cell as one line, and remembers the shapes of its texts. Qt's own delegate shapes each text three times in
/// every frame, which is most of the work of a table that keeps changing.
class CellDelegate : public QStyledItemDelegate
{
    Q_OBJECT

public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override;
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override;

    /// Elided to fit.
    void drawLine(QPainter *painter, const QRect &rect, const QString &text, const QFont &font,
                  const QColor &color) const;

private:
    struct Line
    {
        QString text;
        QFont font;
        int room = 0;

        bool operator==(const Line &) const = default;
        friend size_t qHash(const Line &line, size_t seed) { return qHashMulti(seed, line.text, line.room); }
    };

    [[nodiscard]] QStaticText shaped(const Line &line) const;

    mutable QCache<Line, QStaticText> m_shapes{2000};
};

} // namespace Pilothouse
