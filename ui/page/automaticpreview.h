#pragma once

#include "core/runtime/running/reconciler.h"
#include "ui/widgets/throttle.h"

#include <QDialog>
#include <QPointer>

namespace Pilothouse {

class DocumentView;
class Label;

/// Shows what automatic mode would write at once, and asks whether to turn it on. Enter cancels.
/// Show it with open(), which does not block. It deletes itself.
class AutomaticPreview : public QDialog
{
    Q_OBJECT

public:
    /// \a namespaces is empty for everywhere.
    AutomaticPreview(QWidget *parent, Reconciler &reconciler, const QString &context, QStringList namespaces);
    ~AutomaticPreview() override;
    Q_DISABLE_COPY_MOVE(AutomaticPreview)

    /// Whether it has said that the cluster's own controller may be running.
    [[nodiscard]] bool hasWarnedOfCounterpart() const { return m_hasWarned; }

private:
    [[nodiscard]] bool covers(const ObjectId &id) const;
    void refresh();

    QPointer<Reconciler> m_reconciler;
    QStringList m_namespaces;
    Label *m_summary;
    Label *m_counterpart;
    DocumentView *m_plan;
    QPushButton *m_confirm;
    bool m_hasWarned = false;
    bool m_hasSettled = false;
    Throttle m_throttle;
};

} // namespace Pilothouse
