#include "ui/changes/scaledialog.h"

#include <QFormLayout>
#include <QSpinBox>

namespace Pilothouse {

ScaleDialog::ScaleDialog(QWidget *parent, Session &session, const ObjectId &id)
    : ChangeDialog(parent, session, id, tr("Scale"))
{
    offerReplicas(&session, id, m_scope.token());
}

Task<> ScaleDialog::offerReplicas(Session *session, ObjectId id, StopToken stop)
{
    const Result<QJsonObject> object = co_await session->cluster().fetch(id, stop);
    if (stop.stop_requested())
        co_return;
    auto *replicas = new QSpinBox;
    replicas->setObjectName(u"replicas"_s);
    replicas->setRange(0, 100'000);
    replicas->setValue(object.value_or(QJsonObject()).value(u"spec")[u"replicas"].toInt());
    auto *row = new QWidget;
    auto *form = new QFormLayout(row);
    form->setContentsMargins({});
    form->setFieldGrowthPolicy(QFormLayout::FieldsStayAtSizeHint);
    form->addRow(tr("&Replicas"), replicas);
    addAbovePlan(row);
    replicas->setFocus();
    replicas->selectAll();
    connect(replicas, &QSpinBox::valueChanged, this, [this](int count) { propose(Changes::scale(count)); });
    propose(Changes::scale(replicas->value()));
}

} // namespace Pilothouse
