#pragma once

#include "core/session/workspace.h"

#include <QFrame>

class QComboBox;
class QHBoxLayout;
class QPushButton;

namespace Pilothouse {

/// Chooses a kind: any that the server lists, or one of the user's favourites. A kind goes by its full name.
class KindBar : public QFrame
{
    Q_OBJECT

public:
    KindBar(Discovery &discovery, Workspace &workspace);

    [[nodiscard]] QStringList favourites() const;
    void present(const ApiResource &chosen);

signals:
    /// By any name that kubectl takes.
    void requested(const QString &name);
    void failed(const Pilothouse::Error &error);

private:
    void fillKinds();
    void fillFavourites();
    void setFavourite(bool isFavourite);

    Discovery &m_discovery;
    Workspace &m_workspace;
    QString m_chosen;
    QComboBox *m_kinds;
    QPushButton *m_star;
    QHBoxLayout *m_favourites;
};

} // namespace Pilothouse
