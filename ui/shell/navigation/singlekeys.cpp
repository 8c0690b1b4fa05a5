#include "ui/shell/navigation/singlekeys.h"

#include "ui/detail/detailpanel.h"
#include "ui/page/page.h"
#include "ui/widgets/shortcutsheet.h"
#include "ui/widgets/zoombutton.h"

namespace Pilothouse {
namespace {

template<typename Widget>
Widget *firstInView(const QWidget &window)
{
    const QList<Widget *> all = window.findChildren<Widget *>();
    const auto found = std::ranges::find_if(all, &QWidget::isVisible);
    return found == all.cend() ? nullptr : *found;
}

} // namespace

bool takeSingleKey(QWidget &window, int key)
{
    if (key == Qt::Key_Question) {
        (new ShortcutSheet(&window))->open();
        return true;
    }
    if (Page *page = key == Qt::Key_Slash ? firstInView<Page>(window) : nullptr) {
        page->focusFilter();
        return true;
    }
    if (ZoomButton *zoom = key == Qt::Key_Z ? ZoomButton::mostWantedIn(window) : nullptr) {
        zoom->toggle();
        return true;
    }
    auto *panel = firstInView<DetailPanel>(window);
    return panel && panel->takeKey(key);
}

} // namespace Pilothouse
