#pragma once

#include <QLineEdit>
#include <QPlainTextEdit>

#include <variant>

namespace Pilothouse {

/// Searches a text view, over whose corner it floats. Ctrl+F in the view opens it.
class FindBar : public QLineEdit
{
    Q_OBJECT

public:
    /// The two have the same functions, and no base class with them.
    using View = std::variant<QTextEdit *, QPlainTextEdit *>;

    explicit FindBar(View view);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    void place();
    void highlight();
    void goToMatch(bool backwards);

    View m_view;
};

} // namespace Pilothouse
