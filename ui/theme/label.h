#pragma once

#include <QLabel>

namespace Pilothouse {

/// A label whose text is never taken for markup. Use it for anything that comes from a cluster or a file.
class Label : public QLabel
{
    Q_OBJECT

public:
    enum class Tone { Normal, Muted, Good, Bad, Warning };

    explicit Label(const QString &text = {}, Tone tone = Tone::Normal);

    void setTone(Tone tone);
    /// Wraps, can be selected, and never makes its parent wider.
    void makeParagraph();
    /// Sets the text, and hides the label while there is none.
    void showText(const QString &text);
};

/// Qt guesses whether a tool tip is markup. This one is, with \a text escaped.
QString plainToolTip(const QString &text);

/// Sets a property that the style sheet selects on, and restyles the widget if it changed.
void setStyleProperty(QWidget *widget, const char *name, const QVariant &value);

} // namespace Pilothouse
