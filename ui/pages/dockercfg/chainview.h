#pragma once

#include "core/graph/state.h"

#include <QWidget>

namespace Pilothouse {

/// A chain of things, each of which needs the one above it. The line into a broken link is drawn broken.
class ChainView : public QWidget
{
    Q_OBJECT

public:
    struct Link
    {
        QString kind;
        QString name;
        State state = State::Ready;
        QString fault = {}; ///< Only for the link that is broken.

        bool operator==(const Link &) const = default;
    };

    ChainView();

    /// It hides while there are none.
    void setLinks(const QList<Link> &links);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QList<Link> m_links;
};

} // namespace Pilothouse
