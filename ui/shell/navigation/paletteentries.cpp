#include "ui/shell/navigation/paletteentries.h"

#include "core/session/session.h"
#include "ui/shell/navigation/objectsearch.h"
#include "ui/shell/navigation/pagestack.h"
#include "ui/theme/stateglyph.h"

#include <QMenuBar>
#include <QPointer>
#include <QPushButton>
#include <QRegularExpression>

namespace Pilothouse {
namespace {

QString withoutMnemonic(QString label)
{
    static const QRegularExpression mark(u"&(.)"_s);
    return label.replace(mark, uR"(\1)"_s);
}

QList<Palette::Entry> entriesUnder(const QList<QAction *> &actions, const QString &place)
{
    QList<Palette::Entry> entries;
    for (QAction *action : actions) {
        const QString label = withoutMnemonic(action->text());
        if (!action->isEnabled() || !action->isVisible() || action->isSeparator())
            continue;
        const auto trigger = [alive = QPointer(action)] {
            if (alive)
                alive->trigger();
        };
        const QString keys = action->shortcut().toString(QKeySequence::NativeText);
        if (const QMenu *menu = QMenu::menuInAction(action))
            entries += entriesUnder(menu->actions(), label);
        else
            entries.append({label, keys.isEmpty() ? place : u"%1 · %2"_s.arg(place, keys), trigger, action->icon()});
    }
    return entries;
}

} // namespace

QList<Palette::Entry> entriesOf(const QMenuBar &menus)
{
    return entriesUnder(menus.actions(), {});
}

QList<Palette::Entry> buttonsIn(const QWidget &window)
{
    QList<Palette::Entry> entries;
    for (QPushButton *button : window.findChildren<QPushButton *>()) {
        const auto focus = [alive = QPointer(button)] {
            if (alive)
                alive->setFocus(Qt::ShortcutFocusReason);
        };
        if (button->isVisible() && button->isEnabled() && button->text().size() > 1)
            entries.append({withoutMnemonic(button->text()), QObject::tr("Button · Enter then presses it"), focus});
    }
    return entries;
}

KindNames kindNamesIn(const Discovery &discovery)
{
    KindNames names;
    for (const ApiResource &resource : discovery.known())
        names.insert(resource.type, resource.names());
    return names;
}

Palette::Entry entryFor(const ObjectId &id, const KindNames &names, PageStack &pages)
{
    const QString place =
        id.namespaceName.isEmpty() ? id.type.kind : QObject::tr("%1 in %2").arg(id.type.kind, id.namespaceName);
    return {.title = id.name,
            .detail = place,
            .take = [&pages, id] { pages.showObject(id); },
            .keywords = names.value(id.type)};
}

QList<Palette::Entry> objectsOf(Session &session, PageStack &pages, const ObjectSearch &search)
{
    const Incidents::CauseMap &map = session.tracer().map();
    QList<Node> nodes = map.graph().nodes().values();
    for (const QList<Product> &products : map.products()) {
        for (const Product &product : products) {
            if (!map.graph().nodes().contains(product.id))
                nodes.append({product.id, State::Skipped});
        }
    }
    std::ranges::stable_sort(nodes, {}, [](const Node &node) { return urgency(node.state); });

    const KindNames names = kindNamesIn(session.cluster().discovery());
    QMap<State, QIcon> icons;
    QSet<ObjectId> listed;
    QList<Palette::Entry> entries;
    for (const Node &node : std::as_const(nodes)) {
        if (!icons.contains(node.state))
            icons.insert(node.state, stateIcon(node.state));
        entries.emplaceBack(entryFor(node.id, names, pages)).icon = icons.value(node.state);
        listed.insert(node.id);
    }
    return entries + search.objectEntries([&listed](const ObjectId &id) { return listed.contains(id); });
}

void offerCluster(Palette &palette, Session &session, PageStack &pages, const QList<Palette::Entry> &others)
{
    auto *search = new ObjectSearch(session.cluster(), pages, &palette);
    const auto fill = [&palette, &session, &pages, search, others] {
        palette.setEntries(objectsOf(session, pages, *search) + others + search->kindEntries());
    };
    session.tracer().start();
    QObject::connect(&session.tracer(), &Incidents::Tracer::changed, &palette, fill);
    QObject::connect(search, &ObjectSearch::found, &palette, fill);
    QObject::connect(&palette, &Palette::queryChanged, search, &ObjectSearch::lookFor);
    fill();
}

} // namespace Pilothouse
