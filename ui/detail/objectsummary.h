#pragma once

#include "core/graph/graph.h"

#include <QWidget>

class QHBoxLayout;
class QPushButton;
class QToolButton;

namespace Pilothouse {

class Label;

/// The top of a detail panel: an object, why it is in its state, what it holds up, and the way to its first cause.
class ObjectSummary : public QWidget
{
    Q_OBJECT

public:
    ObjectSummary();

    void present(const Node &node);
    void showRelations(const ObjectId &id, const Graph &graph);
    void showManager(const std::optional<ObjectId> &manager);
    /// At the end of its first line.
    void addCorner(QWidget *widget);

signals:
    void causeClicked(const Pilothouse::ObjectId &id);

private:
    ObjectId m_cause;
    std::optional<State> m_shownState;
    Label *m_kind;
    Label *m_name;
    QToolButton *m_state;
    Label *m_why;
    Label *m_impact;
    QPushButton *m_goToCause;
    ObjectId m_manager;
    QPushButton *m_goToManager;
    QHBoxLayout *m_firstLine;
};

/// A button that looks like a link, and never makes its parent wider.
QPushButton *makeLinkButton(const QString &name);
/// \a text on one line, with no "&" taken for a shortcut.
QString buttonText(const QString &text);

} // namespace Pilothouse
