#pragma once

#include "controllers/kustomizations/diff/renderdiff.h"

#include <QStackedWidget>

class QListWidget;
class QPushButton;
class QTabWidget;

namespace Pilothouse {

class BlamePane;
class DocumentView;
class Label;
class ObjectSummary;
class Repository;

/// One node of a checkout: why it is in its state, where that is written, and what it renders to.
class CheckoutPanel : public QStackedWidget
{
    Q_OBJECT

public:
    struct Subject
    {
        Flux::Row row;
        QStringList againstCluster = {};
        std::optional<Flux::KustomizationDiff> changes = {}; ///< No value while no base is chosen.
    };

    explicit CheckoutPanel(Repository &repository);

    void present(const Subject &subject, const Graph &graph);
    void clear();

signals:
    void causeClicked(const Pilothouse::ObjectId &id);
    void locationClicked(const Pilothouse::Location &location);

private:
    enum Tab { ObjectsTab, VariablesTab, ProblemsTab, ChangesTab };

    void listObjects();
    void showObject();

    Flux::Row m_row;
    int m_chosenTab = 0;
    ObjectSummary *m_summary;
    Label *m_againstCluster;
    QPushButton *m_edit;
    QTabWidget *m_tabs;
    QListWidget *m_objects;
    DocumentView *m_yaml;
    BlamePane *m_blame;
    DocumentView *m_variables;
    DocumentView *m_problems;
    DocumentView *m_changes;
};

} // namespace Pilothouse
