#pragma once

#include <QTextBrowser>

namespace Pilothouse {

struct Span
{
    enum class Style { Normal, Strong, Heading, Link, Muted, Good, Bad, Warning, Code, CodeKey, Removed, Added };

    QString text;
    Style style = Style::Normal;
    QVariant link = {}; ///< If it is valid, clicking the text emits it.
    QString toolTip = {};

    bool operator==(const Span &) const = default;
};

struct Paragraph
{
    enum class Shape {
        Line,
        Section, ///< With room above.
        Chapter, ///< With more.
        Indented,
        Definition, ///< The first span is a term, and the rest stand in a column beside it.
    };

    QList<Span> spans;
    Shape shape = Shape::Line;

    bool operator==(const Paragraph &) const = default;
};

/// Read-only styled text that is put together from plain pieces, so that none of it can be markup.
class DocumentView : public QTextBrowser
{
    Q_OBJECT

public:
    DocumentView(const QString &name, const QString &accessibleName);

    /// Keeps the scroll position, and the selection too if nothing has changed.
    void setParagraphs(const QList<Paragraph> &paragraphs);

signals:
    void linkClicked(const QVariant &link);

protected:
    void changeEvent(QEvent *event) override;

private:
    void rebuild();

    QList<Paragraph> m_paragraphs;
    QVariantList m_links; ///< An anchor is only an index in here, so no text ever becomes an address.
};

} // namespace Pilothouse
