#include "ui/changes/editdialog.h"

#include "core/changes/draft.h"
#include "ui/widgets/yamlview.h"

namespace Pilothouse {

EditDialog::EditDialog(QWidget *parent, Session &session, const ObjectId &id)
    : ChangeDialog(parent, session, id, tr("Edit"))
{
    resize(parent->window()->size() * 0.9);
    offerText(&session, id, m_scope.token());
}

Task<> EditDialog::offerText(Session *session, ObjectId id, StopToken stop)
{
    const Result<QJsonObject> object = co_await session->cluster().fetch(id, stop);
    const Secrecy secrecy = co_await session->secrecyIn(object.value_or(QJsonObject()), stop);
    if (stop.stop_requested())
        co_return;
    if (!object) {
        propose(failure(object.error()));
        co_return;
    }
    const Changes::Draft draft(*object, secrecy);
    auto *editor = new YamlView(u"editor"_s, tr("YAML to edit"));
    addBesidePlan(editor);
    editor->show();
    editor->setReadOnly(false);
    editor->showText(draft.text());
    editor->setFocus();
    const auto review = [this, draft, editor] { propose(draft.changeTo(editor->toPlainText())); };
    connect(editor->document(), &QTextDocument::contentsChange, this, review, Qt::QueuedConnection);
    review();
}

} // namespace Pilothouse
