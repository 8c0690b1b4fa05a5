#pragma once

#include <QDialog>

namespace Pilothouse {

class CheckList;

/// Asks which contexts make up the fleet. Show it with open(); it deletes itself.
class ContextChoice : public QDialog
{
    Q_OBJECT

public:
    ContextChoice(QWidget *parent, const QStringList &contexts, const QStringList &chosen);

    [[nodiscard]] QStringList chosen() const;

private:
    CheckList *m_list;
};

} // namespace Pilothouse
