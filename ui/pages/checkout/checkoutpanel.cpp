#include "ui/pages/checkout/checkoutpanel.h"

#include "controllers/kustomizations/source/paths.h"
#include "core/base/text.h"
#include "ui/detail/objectsummary.h"
#include "ui/pages/checkout/checkouttext.h"
#include "ui/tabs/detailtext.h"
#include "ui/theme/label.h"
#include "ui/widgets/zoombutton.h"

#include "ui/pages/blame/blamepane.h"
#include <QBoxLayout>
#include <QListWidget>
#include <QPushButton>
#include <QSplitter>
#include <QTabWidget>

namespace Pilothouse {
namespace {

QString withCount(const QString &label, qsizetype count)
{
    return count > 0 ? u"%1 %2"_s.arg(label).arg(count) : label;
}

} // namespace

CheckoutPanel::CheckoutPanel(Repository &repository)
    : m_summary(new ObjectSummary)
    , m_againstCluster(new Label({}, Label::Tone::Warning))
    , m_edit(makeLinkButton(u"edit"_s))
    , m_tabs(new QTabWidget)
    , m_objects(new QListWidget)
    , m_yaml(new DocumentView(u"yaml"_s, tr("The rendered object")))
    , m_blame(new BlamePane(repository, nullptr))
    , m_variables(new DocumentView(u"variables"_s, tr("Variables")))
    , m_problems(new DocumentView(u"problems"_s, tr("Errors and warnings")))
    , m_changes(new DocumentView(u"changes"_s, tr("Changes")))
{
    setMinimumWidth(380);
    auto *blank =
        new Label(tr("Select a node to see what it renders to, and where it is written."), Label::Tone::Muted);
    blank->makeParagraph();
    blank->setAlignment(Qt::AlignCenter);
    blank->setMargin(32);
    addWidget(blank);

    m_againstCluster->setObjectName(u"againstCluster"_s);
    m_againstCluster->makeParagraph();
    m_summary->layout()->addWidget(m_againstCluster);
    m_summary->layout()->addWidget(m_edit);
    m_yaml->setLineWrapMode(QTextEdit::NoWrap);
    m_objects->setObjectName(u"objects"_s);
    m_objects->setAccessibleName(tr("Rendered objects"));
    m_objects->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_objects->setUniformItemSizes(true);
    auto *objects = new QSplitter(Qt::Vertical);
    objects->addWidget(m_objects);
    objects->addWidget(m_yaml);
    objects->addWidget(m_blame);
    objects->setHandleWidth(1);
    objects->setChildrenCollapsible(false);
    objects->setStretchFactor(1, 1);
    objects->setSizes({132, 300, 220});
    for (QWidget *tab : std::initializer_list<QWidget *>{objects, m_variables, m_problems, m_changes})
        m_tabs->addTab(tab, {});
    m_tabs->setUsesScrollButtons(false);

    auto *details = new QWidget;
    auto *layout = new QVBoxLayout(details);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_summary);
    layout->addWidget(m_tabs, 1);
    new ZoomButton(m_tabs);
    addWidget(details);

    connect(m_summary, &ObjectSummary::causeClicked, this, &CheckoutPanel::causeClicked);
    connect(m_tabs, &QTabWidget::currentChanged, this, [this](int tab) { m_chosenTab = tab; });
    connect(m_edit, &QPushButton::clicked, this, [this] { emit locationClicked(m_row.location); });
    connect(m_objects, &QListWidget::currentRowChanged, this, &CheckoutPanel::showObject);
    for (const DocumentView *view : {m_yaml, m_variables, m_problems, m_changes}) {
        connect(view, &DocumentView::linkClicked, this, [this](const QVariant &link) {
            if (const auto *field = get_if<FieldAddress>(&link))
                m_blame->present(m_row.objects().value(m_objects->currentRow()).id, *field);
            else
                emit locationClicked(link.value<Location>());
        });
    }
}

void CheckoutPanel::present(const Subject &subject, const Graph &graph)
{
    const Flux::Row before = std::exchange(m_row, subject.row);
    setCurrentIndex(1);
    Node headline = m_row;
    headline.message = m_row.reason();
    if (const std::optional<Flux::InstalledRelease> &installation = m_row.installation;
        installation && m_row.state == State::Ready)
        headline.message += u' ' + describeInstallation(*installation);
    m_summary->present(headline);
    m_summary->showRelations(m_row.id, graph);
    m_againstCluster->showText(subject.againstCluster.join(u'\n'));
    const QString place = Location{Flux::baseName(m_row.location.file), m_row.location.line}.text();
    m_edit->setText(tr("Open %1 in the editor →").arg(buttonText(place)));
    m_edit->setToolTip(plainToolTip(m_row.location.text()));
    m_edit->setVisible(!m_row.location.file.isEmpty());

    if (before.id != m_row.id || before.output != m_row.output || before.state != m_row.state)
        listObjects();
    m_variables->setParagraphs(describeVariables(m_row));
    m_problems->setParagraphs(describeProblems(m_row));
    const QList<Paragraph> changes = subject.changes ? describeChanges(*subject.changes) : QList<Paragraph>();
    const QString noChanges =
        subject.changes ? tr("Nothing has changed.") : tr("Name a Git ref to compare with, above.");
    m_changes->setParagraphs(changes.isEmpty() ? remark(noChanges) : changes);

    m_tabs->setTabText(ObjectsTab, withCount(tr("Objects"), m_objects->count()));
    m_tabs->setTabText(VariablesTab, withCount(tr("Variables"), m_row.variables().size()));
    m_tabs->setTabText(ProblemsTab,
                       withCount(tr("Problems"), m_row.warnings.size() + (isFailing(m_row.state) ? 1 : 0)));
    m_tabs->setTabText(ChangesTab, withCount(tr("Changes"), subject.changes ? subject.changes->objects.size() : 0));
    // Hiding a tab moves to another, which is not the user's choice.
    const int chosen = m_chosenTab;
    m_tabs->setTabVisible(VariablesTab, m_row.kustomization != nullptr);
    for (const Tab tab : {ObjectsTab, ChangesTab})
        m_tabs->setTabVisible(tab, m_row.kustomization || m_row.isMaker());
    if (chosen == ObjectsTab && m_objects->count() == 0 && isFailing(m_row.state))
        m_tabs->setCurrentIndex(ProblemsTab);
    else if (m_tabs->isTabVisible(chosen))
        m_tabs->setCurrentIndex(chosen);
    m_chosenTab = chosen;
}

void CheckoutPanel::clear()
{
    m_row = {};
    setCurrentIndex(0);
}

void CheckoutPanel::listObjects()
{
    const QString chosen = m_objects->currentItem() ? m_objects->currentItem()->text() : QString();
    QStringList labels;
    for (const Flux::RenderedObject &object : m_row.objects())
        labels.append(oneLine(object.id.type.kind + u"  "_s + object.id.path()));
    m_objects->clear();
    m_objects->addItems(labels);
    m_objects->setCurrentRow(std::max(static_cast<int>(labels.indexOf(chosen)), 0));
    m_objects->setVisible(!labels.isEmpty());
    showObject();
}

void CheckoutPanel::showObject()
{
    m_blame->dismiss();
    const QList<Flux::RenderedObject> objects = m_row.objects();
    const int index = m_objects->currentRow();
    if (index >= 0 && index < objects.size())
        m_yaml->setParagraphs(describeObject(objects[index]));
    else
        m_yaml->setParagraphs(
            remark(m_row.output && m_row.isRendered() ? tr("It renders to nothing.") : tr("It was not rendered.")));
}

} // namespace Pilothouse
