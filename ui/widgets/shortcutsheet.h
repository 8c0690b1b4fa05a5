#pragma once

#include <QDialog>

namespace Pilothouse {

/// Show it with open(); it deletes itself.
class ShortcutSheet : public QDialog
{
    Q_OBJECT

public:
    explicit ShortcutSheet(QWidget *parent);
};

} // namespace Pilothouse
