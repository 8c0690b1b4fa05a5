#include "ui/containers/forwardsbutton.h"

#include "core/base/text.h"
#include "ui/widgets/documentview.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QDesktopServices>
#include <QDialog>
#include <QGuiApplication>

namespace Pilothouse {
namespace {

QList<Paragraph> describeForward(const PortForward &forward)
{
    using Kind = ForwardsButton::Wish::Kind;
    const auto link = [&forward](const QString &label, Kind kind) {
        return Span{label, Span::Style::Link, QVariant::fromValue(ForwardsButton::Wish{kind, forward.address()})};
    };
    const ObjectId &id = forward.target().id;
    const QString title = ForwardsButton::tr("%1 → %2 %3, port %4")
                              .arg(forward.address(), id.type.kind, id.path())
                              .arg(forward.target().port);
    const LivePodPtr pod = forward.pod();
    const Span way = pod ? Span{ForwardsButton::tr("Through %1 · %2")
                                    .arg(pod->id.name, counted(forward.connectionCount(), u"connection"_s)),
                                Span::Style::Muted}
                         : Span{ForwardsButton::tr("Waiting for a pod"), Span::Style::Warning};
    QList<Paragraph> text{{{{title, Span::Style::Strong}}, Paragraph::Shape::Section}, {{way}}};
    if (!forward.fault().isEmpty())
        text.append({{{oneLine(forward.fault(), 400), Span::Style::Bad}}});
    const Span gap{u"   "_s};
    return text << Paragraph{{link(ForwardsButton::tr("Open in a browser"), Kind::Browse), gap,
                              link(ForwardsButton::tr("Copy the address"), Kind::Copy), gap,
                              link(ForwardsButton::tr("Close"), Kind::Close)}};
}

} // namespace

ForwardsButton::ForwardsButton(PortForwards &forwards)
    : m_forwards(forwards)
    , m_window(new QDialog(this))
    , m_list(new DocumentView(u"forwardList"_s, tr("Port-forwards")))
{
    setObjectName(u"forwards"_s);
    m_window->setWindowTitle(tr("Port-Forwards"));
    m_window->resize(560, 320);
    auto *layout = new QVBoxLayout(m_window);
    layout->setContentsMargins({});
    layout->addWidget(m_list);
    connect(this, &QPushButton::clicked, m_window, &QWidget::show);
    connect(m_list, &DocumentView::linkClicked, this, [this](const QVariant &link) { grant(link.value<Wish>()); });
    connect(&forwards, &PortForwards::changed, this, [this] { m_throttle.request(); });
    refresh();
}

void ForwardsButton::refresh()
{
    const auto &all = m_forwards.all();
    QList<Paragraph> text;
    for (const std::unique_ptr<PortForward> &forward : all)
        text += describeForward(*forward);
    m_list->setParagraphs(text);
    setText(all.size() == 1 ? tr("Forwarding %1").arg(all.front()->address())
                            : counted(std::ssize(all), u"port-forward"_s));
    setVisible(!all.empty());
    if (all.empty())
        m_window->hide();
}

void ForwardsButton::grant(const Wish &wish)
{
    switch (wish.kind) {
    case Wish::Kind::Browse:
        QDesktopServices::openUrl(QUrl(u"http://"_s + wish.address));
        break;
    case Wish::Kind::Copy:
        QGuiApplication::clipboard()->setText(wish.address);
        break;
    case Wish::Kind::Close:
        m_forwards.close(wish.address);
        break;
    }
}

} // namespace Pilothouse
