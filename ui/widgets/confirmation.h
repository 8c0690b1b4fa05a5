#pragma once

#include <QMessageBox>

namespace Pilothouse {

/// Asks before something that cannot be taken back. Its text is plain, and Enter cancels.
/// Show it with open(), which does not block. It deletes itself.
class Confirmation : public QMessageBox
{
    Q_OBJECT

public:
    Confirmation(QWidget *parent, const QString &question, const QString &action);

signals:
    void confirmed();
};

} // namespace Pilothouse
