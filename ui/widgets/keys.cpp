#include "ui/widgets/keys.h"

#include <QAbstractButton>
#include <QApplication>
#include <QKeyEvent>

namespace Pilothouse {

bool isSingleKey(const QKeyEvent &event)
{
    const bool hasCommandKey = event.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier);
    const QChar typed = event.text().size() == 1 ? event.text().front() : QChar();
    return !hasCommandKey && (typed.isLetterOrNumber() || typed == u'?' || typed == u'/');
}

bool pressFocusedButton(const QKeyEvent &event)
{
    auto *button = qobject_cast<QAbstractButton *>(QApplication::focusWidget());
    if (!button || event.isAutoRepeat() || (event.key() != Qt::Key_Return && event.key() != Qt::Key_Enter))
        return false;
    button->click();
    return true;
}

} // namespace Pilothouse
