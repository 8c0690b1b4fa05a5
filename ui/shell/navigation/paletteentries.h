#pragma once

#include "core/objects/object.h"
#include "ui/shell/navigation/palette.h"

class QMenuBar;

namespace Pilothouse {

class Discovery;
class ObjectSearch;
class PageStack;
class Session;

/// Whatever the menus can do now, which includes going to each page and context.
QList<Palette::Entry> entriesOf(const QMenuBar &menus);
/// The buttons in view. Taking one only gives it the focus, and so shows its plan: a search never writes.
QList<Palette::Entry> buttonsIn(const QWidget &window);
/// Every object on the map of causes, those in trouble first, and all that those have made.
QList<Palette::Entry> objectsOf(Session &session, PageStack &pages, const ObjectSearch &search);

/// Keeps \a palette filled with those, with \a others, and with the kinds.
void offerCluster(Palette &palette, Session &session, PageStack &pages, const QList<Palette::Entry> &others);

using KindNames = QHash<GroupKind, QStringList>;
KindNames kindNamesIn(const Discovery &discovery);
Palette::Entry entryFor(const ObjectId &id, const KindNames &names, PageStack &pages);

} // namespace Pilothouse
