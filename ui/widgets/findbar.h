#pragma once

#include <QLineEdit>

class QTextEdit;

namespace Pilothouse {

/// Searches a text view, over whose corner it floats. Ctrl+F in the view opens it.
class FindBar : public QLineEdit
{
    Q_OBJECT

public:
    explicit FindBar(QTextEdit *view);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    void place();
    void highlight();
    void goToMatch(bool backwards);

    QTextEdit *m_view;
};

} // namespace Pilothouse
