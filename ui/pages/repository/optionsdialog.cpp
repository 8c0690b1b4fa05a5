#include "ui/pages/repository/optionsdialog.h"

#include "controllers/kustomizations/postbuild/variablefile.h"
#include "ui/theme/label.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QVBoxLayout>

namespace Pilothouse {
namespace {

QStringList linesOf(const QPlainTextEdit &edit)
{
    QStringList lines = edit.toPlainText().split(u'\n');
    lines.removeIf([](const QString &line) { return line.trimmed().isEmpty(); });
    return lines;
}

} // namespace

OptionsDialog::OptionsDialog(Repository &repository, QWidget *parent)
    : QDialog(parent)
    , m_repository(repository)
    , m_target(repository.checkout()->target())
    , m_variables(new QPlainTextEdit)
    , m_root(new QLineEdit(m_target.root))
    , m_sources(new QPlainTextEdit)
    , m_version(new QComboBox)
    , m_clusterObjects(new QLineEdit)
    , m_rendersCharts(new QCheckBox(tr("Render &charts")))
    , m_checksSchemas(new QCheckBox(tr("Check sc&hemas")))
    , m_isOffline(new QCheckBox(tr("Off&line: use only the cache")))
    , m_fault(new Label({}, Label::Tone::Bad))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Render options"));
    setMinimumWidth(560);
    auto *layout = new QVBoxLayout(this);
    const auto addField = [layout](QWidget *field, const QString &name, const QString &label, const QString &help) {
        field->setObjectName(name);
        auto *title = new QLabel(label);
        title->setBuddy(field);
        auto *explanation = new Label(help, Label::Tone::Muted);
        explanation->setWordWrap(true);
        layout->addWidget(title);
        layout->addWidget(field);
        layout->addWidget(explanation);
        layout->addSpacing(8);
    };
    addField(m_variables, u"suppliedVariables"_s, tr("&Variables"),
             tr("Values that exist only in the cluster, one NAME=VALUE to a line. They are never saved; those in "
                ".pilothouse are shared."));
    addField(m_clusterObjects, u"clusterObjects"_s, tr("Cluster &objects"),
             tr("A file of ConfigMaps, Secrets, sources and CRDs that exist only in the cluster."));
    addField(m_root, u"root"_s, tr("Source &root"),
             tr("The folder that spec.path starts from. Leave it empty to have it found."));
    addField(m_sources, u"sources"_s, tr("Other &sources"),
             tr("Folders for sources that are other repositories, one to a line."));
    addField(m_version, u"fluxVersion"_s, tr("&Flux"), tr("From 2.9, a variable that is not set is an error."));

    const Flux::BuildOptions &options = repository.options();
    auto *switches = new QHBoxLayout;
    for (const auto &[box, name, isOn] : {std::tuple(m_rendersCharts, u"rendersCharts"_s, options.rendersCharts),
                                          std::tuple(m_checksSchemas, u"checksSchemas"_s, options.checksSchemas),
                                          std::tuple(m_isOffline, u"offline"_s, options.fetching.isOffline)}) {
        box->setObjectName(name);
        box->setChecked(isOn);
        switches->addWidget(box);
    }
    layout->addLayout(switches);
    m_clusterObjects->setText(options.clusterObjects ? options.clusterObjects->origin() : QString());
    for (const auto &[name, value] : options.supplied.asKeyValueRange())
        m_variables->appendPlainText(name + u'=' + value);
    for (const auto &[id, folder] : m_target.sourceFolders.asKeyValueRange())
        m_sources->appendPlainText(id.text() + u'=' + folder);
    m_variables->setPlaceholderText(u"DOMAIN=example.com"_s);
    m_sources->setPlaceholderText(u"GitRepository/flux-system/apps=../apps"_s);
    for (QPlainTextEdit *edit : {m_variables, m_sources}) {
        edit->setTabChangesFocus(true);
        edit->setFixedHeight(64);
    }
    QStringList versions{u"2.8"_s, u"2.9"_s, options.profile.version.toString()};
    versions.removeDuplicates();
    m_version->addItems(QStringList{tr("As .pilothouse says, or else %1").arg(Flux::Profile().version.toString())}
                        + versions);
    if (options.profile.isStated)
        m_version->setCurrentText(options.profile.version.toString());

    m_fault->setObjectName(u"optionsFault"_s);
    m_fault->setWordWrap(true);
    m_fault->hide();
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(tr("Render"), QDialogButtonBox::AcceptRole)->setObjectName(u"confirm"_s);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    layout->addWidget(m_fault);
    layout->addWidget(buttons);
}

void OptionsDialog::accept()
{
    if (const Result<> applied = apply())
        QDialog::accept();
    else
        m_fault->showText(applied.error().text());
}

Result<> OptionsDialog::apply()
{
    const auto variables = Flux::parseSuppliedVariables(linesOf(*m_variables));
    const auto sources = Flux::parseSourceFolders(linesOf(*m_sources));
    if (!variables || !sources)
        return failure(variables ? sources.error() : variables.error());

    const QDir top(m_repository.folder());
    m_target.root = m_root->text().isEmpty() ? QString() : top.filePath(m_root->text());
    m_target.sourceFolders = *sources;
    for (QString &folder : m_target.sourceFolders)
        folder = top.filePath(folder);
    for (const QString &folder : m_target.sourceFolders.values() + QStringList{m_target.root}) {
        if (!folder.isEmpty() && !QFileInfo(folder).isDir())
            return failure(Error::Kind::BadInput, tr("%1 is not a folder.").arg(folder));
    }
    Flux::BuildOptions options = m_repository.options();
    const QString objectsFile = m_clusterObjects->text().isEmpty() ? QString() : top.filePath(m_clusterObjects->text());
    // One that came through a pipe cannot be read again.
    if (!options.clusterObjects || objectsFile != options.clusterObjects->origin() || QFileInfo(objectsFile).isFile()) {
        const Result<Flux::SourceFilePtr> objects = Flux::readClusterObjects(objectsFile);
        if (!objects)
            return failure(objects.error());
        options.clusterObjects = *objects;
    }
    options.rendersCharts = m_rendersCharts->isChecked();
    options.checksSchemas = m_checksSchemas->isChecked();
    options.fetching.isOffline = m_isOffline->isChecked();
    options.supplied = *variables;
    options.profile.isStated = m_version->currentIndex() > 0;
    options.profile.version =
        options.profile.isStated ? QVersionNumber::fromString(m_version->currentText()) : Flux::Profile().version;
    m_repository.reopen(m_target, options);
    return {};
}

} // namespace Pilothouse
