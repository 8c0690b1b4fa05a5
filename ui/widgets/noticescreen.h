#pragma once

#include "core/graph/state.h"

#include <QFrame>
#include <QIcon>

class QPushButton;

namespace Pilothouse {

class Label;

struct Notice
{
    State glyph = State::Pending;
    QString title;
    QString cause = {};
    QString advice = {};
    QString action = {};
    QIcon picture = {}; ///< In place of the glyph.
};

/// Stands in for content that cannot be shown: says why, and what to do next.
class NoticeScreen : public QFrame
{
    Q_OBJECT

public:
    NoticeScreen();

    void present(const Notice &notice);

signals:
    void actionClicked();

private:
    Label *m_glyph;
    Label *m_title;
    Label *m_cause;
    Label *m_advice;
    QPushButton *m_action;
};

} // namespace Pilothouse
