#include "ui/pages/resources/kindbar.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QCompleter>
#include <QLineEdit>
#include <QPushButton>

namespace Pilothouse {

KindBar::KindBar(Discovery &discovery, Workspace &workspace)
    : m_discovery(discovery)
    , m_workspace(workspace)
    , m_kinds(new QComboBox)
    , m_star(new QPushButton)
{
    setObjectName(u"strip"_s);
    m_kinds->setObjectName(u"kind"_s);
    m_kinds->setAccessibleName(tr("Kind"));
    m_kinds->setEditable(true);
    m_kinds->setInsertPolicy(QComboBox::NoInsert);
    m_kinds->setMaxVisibleItems(24);
    m_kinds->setFixedWidth(300);
    m_kinds->completer()->setCompletionMode(QCompleter::PopupCompletion);
    m_kinds->completer()->setFilterMode(Qt::MatchContains);
    m_star->setObjectName(u"favourite"_s);
    m_star->setAccessibleName(tr("Favourite"));
    m_star->setToolTip(tr("Keeps this kind in the bar"));
    m_star->setProperty("segment", true);
    m_star->setCheckable(true);

    auto *favourites = new QWidget;
    favourites->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_favourites = new QHBoxLayout(favourites);
    m_favourites->setContentsMargins(8, 0, 0, 0);
    m_favourites->setSpacing(2);
    m_favourites->setAlignment(Qt::AlignLeft);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(16, 7, 12, 7);
    layout->addWidget(m_kinds);
    layout->addWidget(m_star);
    layout->addWidget(favourites, 1);

    connect(m_kinds, &QComboBox::textActivated, this, &KindBar::requested);
    connect(m_kinds->lineEdit(), &QLineEdit::returnPressed, this,
            [this] { emit requested(m_kinds->currentText().trimmed()); });
    connect(m_star, &QPushButton::clicked, this, &KindBar::setFavourite);
    connect(&discovery, &Discovery::refreshed, this, &KindBar::fillKinds);
    fillKinds();
}

QStringList KindBar::favourites() const
{
    static const QStringList usual{
        u"pods"_s, u"deployments.apps"_s, u"services"_s, u"configmaps"_s, u"secrets"_s, u"nodes"_s, u"events"_s};
    return m_workspace.preferences().favouriteKinds.value_or(usual);
}

void KindBar::present(const ApiResource &chosen)
{
    m_chosen = chosen.fullName();
    m_kinds->setCurrentIndex(m_kinds->findText(m_chosen));
    m_kinds->setEditText(m_chosen);
    fillFavourites();
}

void KindBar::fillKinds()
{
    QStringList names;
    for (const ApiResource &resource : m_discovery.known()) {
        if (resource.verbs.contains(u"list"))
            names.append(resource.fullName());
    }
    names.sort();
    if (names.size() == m_kinds->count())
        return;
    const QString typed = m_kinds->currentText();
    m_kinds->clear();
    m_kinds->addItems(names);
    m_kinds->setCurrentIndex(names.indexOf(m_chosen));
    m_kinds->setEditText(typed);
    fillFavourites();
}

void KindBar::fillFavourites()
{
    // Later, since one of them may be what has led here.
    while (const std::unique_ptr<QLayoutItem> item{m_favourites->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    for (const QString &name : favourites()) {
        if (m_kinds->findText(name) < 0)
            continue;
        auto *button = new QPushButton(name.section(u'.', 0, 0));
        button->setObjectName(u"favourite-"_s + button->text());
        button->setProperty("segment", true);
        button->setCheckable(true);
        button->setChecked(name == m_chosen);
        connect(button, &QPushButton::clicked, this, [this, name] { emit requested(name); });
        m_favourites->addWidget(button);
        button->show();
    }
    m_star->setChecked(favourites().contains(m_chosen));
    m_star->setText(m_star->isChecked() ? u"★"_s : u"☆"_s);
}

void KindBar::setFavourite(bool isFavourite)
{
    QStringList names = favourites();
    names.removeAll(m_chosen);
    if (isFavourite && !m_chosen.isEmpty())
        names.append(m_chosen);
    if (const Result<> saved =
            m_workspace.changePreferences([names](Preferences &preferences) { preferences.favouriteKinds = names; });
        !saved)
        emit failed(saved.error());
    fillFavourites();
}

} // namespace Pilothouse
