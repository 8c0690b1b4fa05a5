#include "ui/shell/topbar/namespacepicker.h"
#include "core/objects/kinds.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QFocusEvent>
#include <QLineEdit>

namespace Pilothouse {

NamespacePicker::NamespacePicker(Cluster &cluster, const QString &initial)
    : m_cluster(cluster)
    , m_chosen(initial)
{
    setObjectName(u"namespace"_s);
    setAccessibleName(tr("Namespace"));
    setEditable(true);
    setInsertPolicy(NoInsert);
    setMaxVisibleItems(20);
    setFixedWidth(190);
    completer()->setCompletionMode(QCompleter::PopupCompletion);
    completer()->setFilterMode(Qt::MatchContains);
    addItem(tr("All namespaces"));
    fill();
    connect(this, &QComboBox::activated, this, &NamespacePicker::commit);
    connect(lineEdit(), &QLineEdit::editingFinished, this, &NamespacePicker::commit);
}

void NamespacePicker::chooseAll()
{
    setEditText({});
    commit();
}

void NamespacePicker::showPopup()
{
    startListing();
    QComboBox::showPopup();
}

void NamespacePicker::focusInEvent(QFocusEvent *event)
{
    startListing();
    QComboBox::focusInEvent(event);
    if (event->reason() == Qt::PopupFocusReason || lineEdit()->isModified())
        return; // The completer has closed, and the user is still typing.
    // After the click that gave the focus, so that typing replaces the text.
    const auto selectUnlessTyped = [this] {
        if (!lineEdit()->isModified())
            lineEdit()->selectAll();
    };
    QMetaObject::invokeMethod(this, selectUnlessTyped, Qt::QueuedConnection);
}

void NamespacePicker::startListing()
{
    if (m_namespaces.notifier())
        return;
    m_namespaces = m_cluster.watch<Namespace>(Namespace::all());
    connect(m_namespaces.notifier(), &UntypedStore::changed, this, &NamespacePicker::fill);
}

void NamespacePicker::fill()
{
    QStringList names{m_chosen, m_cluster.config().namespaceName};
    for (const ObjectId &id : m_namespaces.ids())
        names.append(id.name);
    names.removeAll(QString());
    names.removeDuplicates();
    names.sort();

    const QString typed = currentText();
    const bool isTyping = lineEdit()->isModified();
    model()->removeRows(1, count() - 1);
    addItems(names);
    setCurrentIndex(std::max(0, findText(m_chosen)));
    if (isTyping) {
        setEditText(typed);
        lineEdit()->setModified(true);
    }
    if (view()->isVisible())
        QComboBox::showPopup(); // Grows it to fit.
}

void NamespacePicker::commit()
{
    const QString text = currentText().trimmed();
    const bool meansAll = text.isEmpty() || text == itemText(0);
    const QString typed = isNamespaceName(text) ? text : m_chosen;
    const QString name = meansAll ? QString() : typed;
    lineEdit()->setText(name.isEmpty() ? itemText(0) : name);
    if (std::exchange(m_chosen, name) != name)
        emit chosenChanged();
}

} // namespace Pilothouse
