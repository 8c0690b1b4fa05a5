#pragma once

#include <QListWidget>

namespace Pilothouse {

/// Names, each with a check box.
class CheckList : public QListWidget
{
    Q_OBJECT

public:
    CheckList(const QString &accessibleName, const QStringList &names, const QStringList &checked);

    [[nodiscard]] QStringList checked() const;
    void checkAll();
};

} // namespace Pilothouse
