#pragma once

#include <QFrame>

class QPushButton;

namespace Pilothouse {

class Label;

/// Something that the user should know while going on working. It floats over the foot of its host and is in no
/// layout, so that its coming and going never moves a control under the pointer. Several stack upwards.
class Banner : public QFrame
{
    Q_OBJECT

public:
    Banner(const QString &name, QWidget *host);

    /// An empty \a text hides the banner, and an empty \a action its button.
    void present(const QString &text, const QString &action = {});

signals:
    void actionClicked();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void refresh();
    /// Each banner in the window keeps its place, unless the one below has grown into it.
    void stackAll();

    Label *m_text;
    QPushButton *m_action;
    QPushButton *m_close;
    bool m_hasText = false;
    bool m_isClosed = false; ///< By the user, until it has something new to say or its host is shown again.
    std::optional<int> m_elevation; ///< Of its lower edge above that of its host, while it is in view.
};

} // namespace Pilothouse
