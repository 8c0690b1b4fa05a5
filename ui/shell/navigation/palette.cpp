#include "ui/shell/navigation/palette.h"

#include "core/base/result.h"
#include "core/base/text.h"
#include "ui/theme/theme.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTreeWidget>

namespace Pilothouse {
namespace {

constexpr qsizetype maxMatches = 60;

/// Lower is better; no value if a word is in neither its title nor its detail.
std::optional<int> rankOf(const Palette::Entry &entry, const QStringList &words)
{
    int rank = 0;
    for (const QString &word : words) {
        if (entry.aliases.contains(word))
            continue;
        if (entry.title.startsWith(word, Qt::CaseInsensitive))
            rank += entry.title.size() == word.size() ? 0 : 1;
        else if (entry.title.contains(word, Qt::CaseInsensitive))
            rank += 2;
        else if (entry.detail.contains(word, Qt::CaseInsensitive) || entry.keywords.contains(word))
            rank += 3;
        else
            return std::nullopt;
    }
    return rank;
}

} // namespace

Palette::Palette(QWidget *parent)
    : QDialog(parent, Qt::Popup)
    , m_query(new QLineEdit)
    , m_list(new QTreeWidget)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setAttribute(Qt::WA_StyledBackground);
    m_query->setObjectName(u"paletteQuery"_s);
    m_query->setAccessibleName(tr("Search"));
    m_query->setPlaceholderText(tr("An object, a kind, a page, a context or an action"));
    m_query->installEventFilter(this);
    m_list->setObjectName(u"paletteMatches"_s);
    m_list->setAccessibleName(tr("Matches"));
    m_list->setColumnCount(2);
    m_list->setHeaderHidden(true);
    m_list->header()->setSectionResizeMode(QHeaderView::Stretch);
    m_list->setRootIsDecorated(false);
    m_list->setFocusPolicy(Qt::NoFocus);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 10, 10, 10);
    layout->addWidget(m_query);
    layout->addWidget(m_list);
    resize(620, 400);
    move(parent->mapToGlobal(QPoint((parent->width() - width()) / 2, 80)));
    m_query->setFocus();

    connect(m_query, &QLineEdit::textChanged, this, &Palette::search);
    connect(m_query, &QLineEdit::textChanged, this, &Palette::queryChanged);
    connect(m_query, &QLineEdit::returnPressed, this, &Palette::takeCurrent);
    connect(m_list, &QTreeWidget::itemClicked, this, &Palette::takeCurrent);
}

QStringList Palette::wordsIn(QString query)
{
    return query.replace(u'/', u' ').split(u' ', Qt::SkipEmptyParts);
}

void Palette::setEntries(QList<Entry> entries)
{
    // What the user has moved to must still be what Enter takes.
    const int row = m_list->currentIndex().row();
    const Entry chosen = row > 0 ? m_matches.at(row) : Entry();
    m_entries = std::move(entries);
    search();
    for (int i = 0; i < m_matches.size(); ++i) {
        if (m_matches.at(i).title == chosen.title && m_matches.at(i).detail == chosen.detail)
            m_list->setCurrentItem(m_list->topLevelItem(i));
    }
}

bool Palette::eventFilter(QObject *watched, QEvent *event)
{
    const auto *key = event->type() == QEvent::KeyPress ? dynamic_cast<const QKeyEvent *>(event) : nullptr;
    if (key && QList<int>{Qt::Key_Up, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown}.contains(key->key()))
        return QCoreApplication::sendEvent(m_list, event);
    return QDialog::eventFilter(watched, event);
}

void Palette::search()
{
    const QStringList words = wordsIn(m_query->text().toLower());
    QList<std::pair<int, qsizetype>> ranked;
    for (qsizetype i = 0; i < m_entries.size(); ++i) {
        if (const std::optional<int> rank = rankOf(m_entries.at(i), words))
            ranked.emplaceBack(*rank, i);
    }
    std::ranges::sort(ranked);

    m_matches.clear();
    m_list->clear();
    for (const auto &[rank, position] : ranked.mid(0, maxMatches)) {
        const Entry &entry = m_matches.emplaceBack(m_entries.at(position));
        auto *item = new QTreeWidgetItem(m_list, {oneLine(entry.title), oneLine(entry.detail)});
        item->setIcon(0, entry.icon);
        item->setForeground(1, Theme::current().muted);
    }
    m_list->setCurrentItem(m_list->topLevelItem(0));
    if (m_matches.isEmpty())
        (new QTreeWidgetItem(m_list, {tr("Nothing matches")}))->setFlags(Qt::NoItemFlags);
}

void Palette::takeCurrent()
{
    if (!m_list->currentItem() || m_matches.isEmpty())
        return;
    accept();
    // Queued, since another context would take this palette away in the middle of its key event.
    QMetaObject::invokeMethod(parent(), m_matches.at(m_list->currentIndex().row()).take, Qt::QueuedConnection);
}

} // namespace Pilothouse
