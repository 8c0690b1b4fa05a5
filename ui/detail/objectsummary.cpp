#include "ui/detail/objectsummary.h"

#include "core/base/text.h"
#include "ui/theme/label.h"
#include "ui/theme/stateglyph.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QToolButton>

namespace Pilothouse {
namespace {

/// The whole message is in a tab below.
constexpr qsizetype longestWhy = 420;

} // namespace

ObjectSummary::ObjectSummary()
    : m_kind(new Label({}, Label::Tone::Muted))
    , m_name(new Label)
    , m_state(new QToolButton)
    , m_why(new Label)
    , m_impact(new Label({}, Label::Tone::Muted))
    , m_goToCause(makeLinkButton(u"goToCause"_s))
    , m_goToManager(makeLinkButton(u"goToManager"_s))
    , m_firstLine(new QHBoxLayout)
{
    m_name->setObjectName(u"name"_s);
    m_why->setObjectName(u"why"_s);
    m_impact->setObjectName(u"impact"_s);
    for (Label *label : {m_kind, m_name, m_why, m_impact})
        label->makeParagraph();
    // A tool button only for its icon beside a word.
    m_state->setObjectName(u"state"_s);
    m_state->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_state->setFocusPolicy(Qt::NoFocus);
    m_state->setAttribute(Qt::WA_TransparentForMouseEvents);

    auto *title = new QHBoxLayout;
    title->addWidget(m_name, 1);
    title->addWidget(m_state, 0, Qt::AlignTop);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 10, 12, 4);
    layout->setSpacing(4);
    m_firstLine->addWidget(m_kind, 1);
    layout->addLayout(m_firstLine);
    layout->addLayout(title);
    layout->addWidget(m_why);
    layout->addWidget(m_impact);
    layout->addWidget(m_goToCause);
    layout->addWidget(m_goToManager);
    m_goToManager->hide();
    connect(m_goToManager, &QPushButton::clicked, this, [this] { emit causeClicked(ObjectId(m_manager)); });
    connect(m_goToCause, &QPushButton::clicked, this, [this] { emit causeClicked(ObjectId(m_cause)); });
}

void ObjectSummary::present(const Node &node)
{
    const ObjectId &id = node.id;
    m_kind->showText(id.namespaceName.isEmpty() ? id.type.kind : tr("%1 in %2").arg(id.type.kind, id.namespaceName));
    m_name->showText(id.name);
    // Any icon, even the same, has the whole window laid out again.
    if (std::exchange(m_shownState, node.state) != node.state)
        m_state->setIcon(stateIcon(node.state));
    m_state->setText(node.stateText());
    m_why->showText(oneLine(node.message, longestWhy));
}

void ObjectSummary::showRelations(const ObjectId &id, const Graph &graph)
{
    QStringList heldUp;
    const QList<ObjectId> others = graph.heldUpBy(id);
    const bool isMixed = std::ranges::any_of(others, [&id](const ObjectId &other) { return other.type != id.type; });
    for (const ObjectId &other : others)
        heldUp.append(isMixed ? other.type.kind + u' ' + other.name : other.name);
    m_impact->showText(heldUp.isEmpty() ? QString() : tr("It holds up %1.").arg(listed(heldUp, 6)));

    m_cause = graph.causesOf(id).value(0, {id}).last();
    m_goToCause->setText(tr("First cause: %1 →").arg(buttonText(m_cause.type.kind + u' ' + m_cause.name)));
    m_goToCause->setVisible(m_cause != id);
}

void ObjectSummary::showManager(const std::optional<ObjectId> &manager)
{
    m_manager = manager.value_or(ObjectId());
    m_goToManager->setText(tr("Managed by %1 →").arg(buttonText(m_manager.type.kind + u' ' + m_manager.name)));
    m_goToManager->setVisible(manager.has_value());
}

void ObjectSummary::addCorner(QWidget *widget)
{
    m_firstLine->addWidget(widget);
}

QPushButton *makeLinkButton(const QString &name)
{
    auto *button = new QPushButton;
    button->setObjectName(name);
    button->setProperty("link", true);
    button->setCursor(Qt::PointingHandCursor);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return button;
}

QString buttonText(const QString &text)
{
    return oneLine(text).replace(u'&', u"&&"_s);
}

} // namespace Pilothouse
