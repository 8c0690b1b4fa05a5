#pragma once

#include <QFrame>

class QPushButton;

namespace Pilothouse {

class DocumentView;
class Label;
class Repository;

/// All that the checkout changes since the chosen Git ref.
class ChangesView : public QFrame
{
    Q_OBJECT

public:
    explicit ChangesView(Repository &repository);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void refresh();

    Repository &m_repository;
    Label *m_summary;
    QPushButton *m_copy;
    DocumentView *m_text;
};

} // namespace Pilothouse
