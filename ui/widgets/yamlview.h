#pragma once

#include "core/objects/fieldaddress.h"
#include <QPlainTextEdit>
#include <QSet>

namespace KSyntaxHighlighting {
class SyntaxHighlighter;
} // namespace KSyntaxHighlighting

namespace Pilothouse {

/// YAML with highlighting, search, and a margin in which blocks are folded. It starts read-only.
class YamlView : public QPlainTextEdit
{
    Q_OBJECT

public:
    YamlView(const QString &name, const QString &accessibleName);

    /// Keeps the folds and the scroll position.
    void showText(const QString &text);

signals:
    /// By a click, or by Enter, while it is read-only.
    void fieldChosen(const Pilothouse::FieldAddress &field);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;
    void changeEvent(QEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;

private:
    void followTheme();
    void paintMargin();
    void setFolded(const QTextBlock &head, bool isFolded);
    void revealCursor();
    void chooseField();

    QWidget *m_margin;
    KSyntaxHighlighting::SyntaxHighlighter *m_highlighter;
};

} // namespace Pilothouse
