#include "ui/theme/label.h"

#include "core/base/result.h"
#include "core/base/text.h"

#include <QStyle>
#include <QVariant>

#include <array>

namespace Pilothouse {

Label::Label(const QString &text, Tone tone)
{
    setTextFormat(Qt::PlainText);
    setText(text);
    setTone(tone);
}

void Label::setTone(Tone tone)
{
    constexpr std::array names{"normal", "muted", "good", "bad", "warning"};
    setStyleProperty(this, "tone", QString::fromLatin1(names.at(std::to_underlying(tone))));
}

void Label::makeParagraph()
{
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setWordWrap(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
}

void Label::showText(const QString &text)
{
    setText(printable(text));
    setHidden(text.isEmpty());
}

QString plainToolTip(const QString &text)
{
    return text.isEmpty() ? text : u"<p style='white-space: pre-wrap'>%1</p>"_s.arg(printable(text).toHtmlEscaped());
}

void setStyleProperty(QWidget *widget, const char *name, const QVariant &value)
{
    if (widget->property(name) == value)
        return;
    widget->setProperty(name, value);
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
}

} // namespace Pilothouse
