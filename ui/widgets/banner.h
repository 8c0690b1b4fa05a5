#pragma once

#include <QFrame>

class QPushButton;

namespace Pilothouse {

class Label;

/// A strip above the content, for something that the user should know while going on working.
class Banner : public QFrame
{
    Q_OBJECT

public:
    explicit Banner(const QString &name);

    /// An empty \a text hides the banner, and an empty \a action its button.
    void present(const QString &text, const QString &action = {});

signals:
    void actionClicked();

private:
    Label *m_text;
    QPushButton *m_action;
};

} // namespace Pilothouse
