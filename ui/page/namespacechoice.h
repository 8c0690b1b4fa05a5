#pragma once

#include <QDialog>

namespace Pilothouse {

class CheckList;

/// Asks in which namespaces automatic mode may write. Show it with open(); it deletes itself.
class NamespaceChoice : public QDialog
{
    Q_OBJECT

public:
    NamespaceChoice(QWidget *parent, const QStringList &namespaces, const QString &suggested);

    [[nodiscard]] QStringList chosen() const;

private:
    CheckList *m_list;
};

} // namespace Pilothouse
