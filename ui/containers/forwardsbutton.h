#pragma once

#include "core/containers/portforward.h"
#include "ui/widgets/throttle.h"

#include <QPushButton>

namespace Pilothouse {

class DocumentView;

/// Says which port-forwards are open, and opens their list. It is hidden while there are none.
class ForwardsButton : public QPushButton
{
    Q_OBJECT

public:
    struct Wish
    {
        enum class Kind { Browse, Copy, Close };

        bool operator==(const Wish &) const = default;

        Kind kind = Kind::Copy;
        QString address = {};
    };

    explicit ForwardsButton(PortForwards &forwards);

private:
    void refresh();
    void grant(const Wish &wish);

    PortForwards &m_forwards;
    QWidget *m_window;
    DocumentView *m_list;
    Throttle m_throttle{[this] { refresh(); }, 20ms};
};

} // namespace Pilothouse
