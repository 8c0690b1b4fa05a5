#include "ui/pages/kustomizations/applychoices.h"

#include "core/session/workspace.h"
#include "ui/pages/repository/repository.h"
#include "ui/theme/label.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QRadioButton>

namespace Pilothouse {

ApplyChoices::ApplyChoices(Workspace &workspace, Repository &repository)
    : m_workspace(workspace)
    , m_repository(repository)
    , m_artifact(new QRadioButton(tr("Cluster's artifact")))
    , m_checkout(new QRadioButton(tr("Checkout")))
    , m_origin(new Label({}, Label::Tone::Muted))
    , m_withDependencies(new QCheckBox(tr("With dependencies")))
    , m_override(new QLineEdit)
    , m_context(new QComboBox)
{
    m_artifact->setObjectName(u"fromArtifact"_s);
    m_checkout->setObjectName(u"fromCheckout"_s);
    m_origin->setObjectName(u"origin"_s);
    m_origin->makeParagraph();
    m_withDependencies->setObjectName(u"withDependencies"_s);
    m_override->setObjectName(u"override"_s);
    m_override->setAccessibleName(tr("The name of the Kustomization to override"));
    m_context->setObjectName(u"remoteContext"_s);
    m_context->setAccessibleName(tr("Your context for the remote cluster"));

    auto *switches = new QHBoxLayout;
    switches->addWidget(m_artifact);
    switches->addWidget(m_checkout);
    switches->addStretch();
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(switches);
    for (QWidget *widget : QWidgetList{m_origin, m_withDependencies, m_override, m_context})
        layout->addWidget(widget);

    for (QAbstractButton *button : QList<QAbstractButton *>{m_artifact, m_checkout, m_withDependencies})
        connect(button, &QAbstractButton::clicked, this, &ApplyChoices::changed);
    connect(m_override, &QLineEdit::returnPressed, this, [this] {
        m_choices.overridden.append(m_override->text().trimmed());
        m_override->clear();
        emit changed();
    });
    connect(m_context, &QComboBox::textActivated, this, &ApplyChoices::chooseContext);
    connect(&repository, &Repository::changed, this, &ApplyChoices::followRepository);
}

void ApplyChoices::reset(bool withDependencies)
{
    m_choices = {};
    m_override->hide();
    m_context->hide();
    m_withDependencies->setChecked(withDependencies);
    m_artifact->setChecked(true);
    followRepository();
    m_repository.resume();
}

bool ApplyChoices::usesCheckout() const
{
    return m_checkout->isChecked();
}

Task<Result<Flux::Choices>> ApplyChoices::take(StopToken stop)
{
    Flux::Choices choices = m_choices;
    choices.withDependencies = m_withDependencies->isChecked();
    m_origin->showText({});
    if (!usesCheckout())
        co_return choices;
    if (!m_repository.checkout())
        co_return failure(Error::Kind::BadInput, tr("No checkout is open."));

    const auto open = [target = m_repository.checkout()->target()] {
        return Flux::Checkout::open(target).and_then(
            [](const Flux::Checkout &checkout) { return Flux::WorkingCopy::of(checkout); });
    };
    const Result<Flux::WorkingCopyPtr> copy = (co_await onWorker(open, stop)).value_or(cancelled());
    if (!copy)
        co_return failure(copy.error());
    choices.copy = *copy;
    choices.allowsRemoteBases = m_repository.options().allowsRemoteBases;
    m_origin->setTone(choices.copy->hasUncommittedFiles() ? Label::Tone::Warning : Label::Tone::Muted);
    m_origin->showText(choices.copy->description());
    co_return choices;
}

void ApplyChoices::askAbout(const Flux::Chain &chain)
{
    QStringList names;
    m_configMap.clear();
    for (const Flux::Chain::Member &member : chain.members()) {
        names += member.preview.namesToOverride;
        if (const QString &name = member.preview.spec.kubeconfigMap;
            !name.isEmpty() && !m_choices.contexts.contains(name))
            m_configMap = name;
    }
    m_override->setVisible(!names.isEmpty());
    m_override->setPlaceholderText(tr("To override, type %1 and press Enter").arg(names.value(0)));
    m_context->setVisible(!m_configMap.isEmpty());
    m_context->clear();
    m_context->setPlaceholderText(tr("Your context for %1").arg(m_configMap));
    m_context->addItems(m_workspace.kubeconfig().current().value_or(Kubeconfig()).contexts.keys());
}

void ApplyChoices::followRepository()
{
    m_checkout->setEnabled(m_repository.checkout() != nullptr);
    m_checkout->setToolTip(m_checkout->isEnabled() ? QString() : tr("File > Open Repository opens one."));
}

void ApplyChoices::chooseContext(const QString &name)
{
    const auto resolve = [&name](const Kubeconfig &kubeconfig) { return ContextConfig::resolve(kubeconfig, name); };
    const Result<ContextConfig> config = m_workspace.kubeconfig().current().and_then(resolve);
    if (!config) {
        m_origin->showText(config.error().message);
        return;
    }
    m_choices.contexts.insert(m_configMap, *config);
    emit changed();
}

} // namespace Pilothouse
