#include "ui/page/settingsdialog.h"

#include "ui/theme/label.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>

namespace Pilothouse {
namespace {

QWidget *fieldFor(const Tunable &tunable, const QString &value)
{
    if (tunable.isSwitch()) {
        auto *box = new QCheckBox(tunable.help);
        box->setChecked(value == u"true");
        return box;
    }
    auto *edit = new QLineEdit(value);
    edit->setPlaceholderText(QString(tunable.help).replace(u"repeatable"_s, u"put spaces between several"_s));
    return edit;
}

QString valueIn(const QWidget *field)
{
    if (const auto *box = qobject_cast<const QCheckBox *>(field))
        return box->isChecked() ? u"true"_s : u"false"_s;
    return field->property("text").toString().trimmed();
}

} // namespace

SettingsDialog::SettingsDialog(QWidget *parent, const EmbeddedController &controller)
    : QDialog(parent)
    , m_controller(controller)
    , m_tunables(controller.tunables)
    , m_values(controller.workspace.optionsFor(controller.config()))
    , m_fault(new Label({}, Label::Tone::Bad))
{
    m_tunables.removeIf([](const Tunable &tunable) { return tunable.label.isEmpty(); });
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("%1: settings").arg(controller.reconciler.info().title));
    setMinimumWidth(720);
    auto *fields = new QWidget;
    auto *form = new QFormLayout(fields);
    for (const Tunable &tunable : std::as_const(m_tunables)) {
        QWidget *field = fieldFor(tunable, m_values.value(tunable.name));
        field->setObjectName(tunable.name);
        field->setToolTip(plainToolTip(u"--%1: %2"_s.arg(tunable.name, tunable.help)));
        form->addRow(tunable.label, field);
    }
    auto *scroller = new QScrollArea;
    scroller->setWidget(fields);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setMinimumHeight(std::min(fields->sizeHint().height(), 520));

    m_fault->setObjectName(u"settingsFault"_s);
    m_fault->makeParagraph();
    m_fault->hide();
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(tr("Save"), QDialogButtonBox::AcceptRole)->setObjectName(u"confirm"_s);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto *layout = new QVBoxLayout(this);
    layout->addWidget(
        new Label(tr("These hold for the context %1, here and on the command line.").arg(controller.config().name),
                  Label::Tone::Muted));
    if (!controller.reconfigure)
        layout->addWidget(new Label(tr("Saving opens the context again, which ends an unlock and automatic mode."),
                                    Label::Tone::Muted));
    layout->addWidget(scroller, 1);
    layout->addWidget(m_fault);
    layout->addWidget(buttons);
}

void SettingsDialog::accept()
{
    const auto store = [this](const TunableValues &changed) { return m_controller.changeSettings(changed); };
    if (const Result<> stored = changes().and_then(store))
        QDialog::accept();
    else
        m_fault->showText(stored.error().text());
}

Result<TunableValues> SettingsDialog::changes() const
{
    TunableValues changed;
    for (const Tunable &tunable : m_tunables) {
        const QString value = valueIn(findChild<QWidget *>(tunable.name));
        if (const std::optional<QString> fault = tunable.faultIn(value)) {
            return failure(Error::Kind::BadInput,
                           tr("%1: \"%2\" is not a valid %3.").arg(tunable.label, *fault, tunable.valueName));
        }
        if (value != m_values.value(tunable.name))
            changed.insert(tunable.name, value);
    }
    return changed;
}

} // namespace Pilothouse
