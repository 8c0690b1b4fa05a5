#include "ui/containers/forwarddialog.h"

#include "ui/theme/label.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QIntValidator>
#include <QLineEdit>
#include <QPushButton>

namespace Pilothouse {

ForwardDialog::ForwardDialog(QWidget *parent, Session &session, ObjectId id)
    : QDialog(parent)
    , m_session(session)
    , m_id(std::move(id))
    , m_port(new QComboBox)
    , m_localPort(new QLineEdit)
    , m_fault(new Label({}, Label::Tone::Bad))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Forward a Port"));
    setMinimumWidth(420);
    m_port->setObjectName(u"port"_s);
    m_port->setEditable(true);
    m_localPort->setObjectName(u"localPort"_s);
    m_localPort->setPlaceholderText(tr("Any that is free"));
    m_localPort->setValidator(new QIntValidator(0, std::numeric_limits<quint16>::max(), this));
    m_fault->setObjectName(u"fault"_s);
    m_fault->makeParagraph();
    m_fault->hide();
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(tr("Forward"), QDialogButtonBox::AcceptRole)->setObjectName(u"confirm"_s);

    auto *form = new QFormLayout(this);
    form->addRow(new Label(m_id.type.kind + u' ' + m_id.path()));
    form->addRow(tr("Its &port"), m_port);
    form->addRow(tr("Port on 127.0.0.&1"), m_localPort);
    form->addRow(m_fault);
    form->addRow(buttons);

    connect(m_port, &QComboBox::currentTextChanged, this, [this] {
        // Only root may listen below 1024.
        const int port = chosenPort();
        m_localPort->setText(port == 0 ? QString() : QString::number(port < 1024 ? port + 8000 : port));
    });
    connect(buttons, &QDialogButtonBox::accepted, this, [this] { forward(m_scope.token()); });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    offerPorts(m_scope.token());
}

int ForwardDialog::chosenPort() const
{
    return m_port->currentText().trimmed().section(u' ', 0, 0).toUShort();
}

Task<> ForwardDialog::offerPorts(StopToken stop)
{
    const Result<QJsonObject> object = co_await m_session.cluster().fetch(m_id, stop);
    const QMap<int, QString> ports = PortForward::portsOf(m_id.type, object.value_or(QJsonObject()));
    for (const auto &[number, name] : ports.asKeyValueRange())
        m_port->addItem(name.isEmpty() ? QString::number(number) : u"%1 (%2)"_s.arg(number).arg(name));
}

Task<> ForwardDialog::forward(StopToken stop)
{
    Result<QString> address = failure(Error::Kind::BadInput, tr("Name a port, from 1 to 65535."));
    if (chosenPort() > 0)
        address = co_await m_session.portForwards().open({m_id, chosenPort()}, m_localPort->text().toUShort(), stop);
    if (address)
        accept();
    else if (!stop.stop_requested())
        m_fault->showText(address.error().text());
}

} // namespace Pilothouse
