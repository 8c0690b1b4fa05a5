#include "app/cli/selection.h"

#include "app/features/features.h"
#include "core/base/text.h"

namespace Pilothouse {
namespace {

/// A connection that was lost after the list leaves rows that were never really decided.
Result<QList<Decision>> trusted(const Reconciler &reconciler, const QList<Decision> &rows)
{
    if (const FeedStatus status = reconciler.controller().status(); !status.isLive() && !status.isLoading())
        return failure(status.error);
    // One row that cannot be read says so itself, and does not stop the others.
    const auto isUnread = [](const Decision &row) { return row.gatherError != nullptr; };
    if (!rows.isEmpty() && std::ranges::all_of(rows, isUnread))
        return failure(*rows.first().gatherError);
    return rows;
}

/// Two sources of different kinds may have one name, so "KIND/NS/NAME" is taken too.
void narrowToNamedKind(Selection &selection)
{
    const QString kind = selection.object.section(u'/', -3, -3);
    for (const GroupKind &type : QList(selection.group.kinds)) {
        if (type.kind.compare(kind, Qt::CaseInsensitive) == 0) {
            selection.group.kinds = {type};
            selection.object = selection.object.section(u'/', 1);
        }
    }
}

Result<ObjectId> findRow(const Reconciler &reconciler, const Selection &selection)
{
    const RowGroup &group = selection.group;
    const QString listing = u"status "_s + (group.name.isEmpty() ? reconciler.info().name : group.name);
    const auto findAs = [&](const QString &kind) {
        return findNode(reconciler.nodes(), kind, selection.object, selection.namespaceName, listing);
    };
    if (group.kinds.size() <= 1)
        return findAs(group.kinds.isEmpty() ? reconciler.info().noun : group.kinds.first().kind);
    QStringList names;
    Result<ObjectId> found = findAs(group.noun);
    for (const GroupKind &type : group.kinds) {
        const Result<ObjectId> id = findAs(type.kind);
        if (id)
            names.append(id->text());
        if (id || id.error().kind != Error::Kind::NotFound)
            found = id;
    }
    if (names.size() > 1)
        return failure(Error::Kind::BadInput, u"Several kinds have a %1."_s.arg(selection.object),
                       u"Name it as %1."_s.arg(names.join(u" or ")));
    return found;
}

/// A table may have a few rows of other kinds, such as what is left over in Consul.
Result<ObjectId> findRowOfAnyKind(const Reconciler &reconciler, const Selection &selection)
{
    Result<ObjectId> id = findRow(reconciler, selection);
    if (!failedWith(id, Error::Kind::NotFound) || !reconciler.info().reconcileAction.isEmpty())
        return id;
    for (const Decision &other : reconciler.rows()) {
        if (other.id.path() == selection.object && other.listed)
            return other.id;
    }
    return id;
}

} // namespace

Result<Selection> Selection::read(const Arguments &arguments, const Invocation &invocation)
{
    const QStringList operands = arguments.operands();
    Selection selection{operands.value(0), operands.value(1), invocation.namespaceName};
    for (const Feature &feature : features()) {
        if (const auto group = std::ranges::find(feature.groups, operands.value(0), &RowGroup::name);
            group != feature.groups.end()) {
            selection.controller = feature.name;
            selection.group = *group;
        }
    }
    narrowToNamedKind(selection);
    if (operands.isEmpty() || operands.size() > 2 || operands.last().isEmpty() || selection.object.count(u'/') > 1)
        return arguments.wrongOperands();
    const Result<> checked = firstFailureOf({
        requireOneOf(operands.first(), tableNames(), u"a controller"_s),
        checkNamespaceOf(selection.object, invocation),
        arguments.refuseUnlessFor(selection.group.kinds.isEmpty() ? QString() : operands.first(), withSourceFlag),
        arguments.refuseUnlessFor(u"dockercfg"_s, rotateFlag),
        arguments.refuseUnlessFor(u"helmreleases"_s, resetFlag),
        arguments.refuseUnlessFor(u"helmreleases"_s, forceFlag),
    });
    if (!checked)
        return failure(checked.error());
    if (arguments.has(resetFlag) + arguments.has(forceFlag) + arguments.has(withSourceFlag) > 1)
        return misuse(u"Give only one of --reset, --force and --with-source."_s);
    if (arguments.has(resetFlag) || arguments.has(forceFlag))
        selection.action = arguments.has(resetFlag) ? resetFlag.name : forceFlag.name;
    if (arguments.has(rotateFlag) && selection.object.isEmpty())
        return misuse(u"--rotate takes one account, as NS/NAME."_s);

    if (arguments.has(withSourceFlag))
        selection.action = u"ask-with-source"_s;
    if (arguments.has(rotateFlag))
        selection.action = u"rotate"_s;
    return selection;
}

Result<> checkNamespaceOf(const QString &object, const Invocation &invocation)
{
    const QString &chosen = invocation.namespaceName;
    if (const QString named = object.section(u'/', -2, -2);
        !chosen.isEmpty() && isNamespaceName(named) && named != chosen)
        return misuse(u"%1 is not in the namespace %2."_s.arg(object, chosen));
    return {};
}

Task<Result<>> load(Session &session, Reconciler &reconciler, QString namespaceName, StopToken stop)
{
    const Controller &controller = reconciler.controller();
    reconciler.start();
    if (!co_await until(
            &reconciler, &Reconciler::statusChanged, [&] { return !controller.status().isLoading(); }, stop))
        co_return cancelled();

    const FeedStatus status = controller.status();
    const QString title =
        reconciler.info().groups.isEmpty() ? reconciler.info().title : reconciler.info().groups.first().title;
    if (status.state == FeedStatus::State::Forbidden)
        co_return failure(status.error.kind, status.error.message,
                          u"If you have rights in one namespace, name it with -n."_s);
    if (!status.isLive())
        co_return failure(status.error);
    // What a flag or a setting that is wrong would give is not worth showing.
    if (const Result<> allowed = controller.mayReconcile(); failedWith(allowed, Error::Kind::BadInput))
        co_return allowed;
    if (!namespaceName.isEmpty() && !status.sees(namespaceName)) {
        co_return failure(Error::Kind::Forbidden, u"Listing %1 in %2 is forbidden."_s.arg(title, namespaceName),
                          u"You may list them in %1."_s.arg(listed(status.limitedTo)));
    }
    if (namespaceName.isEmpty() && !status.limitedTo.isEmpty())
        tellAbout(session.cluster().config().name, u"You may not list %1 in every namespace, so this is only %2."_s.arg(
                                                       title, listed(status.limitedTo)));
    if (!status.unreadKinds.isEmpty())
        tellAbout(session.cluster().config().name, u"%1 objects could not be read."_s.arg(listed(status.unreadKinds)));
    co_return {};
}

Task<Result<QList<Decision>>> selectedRows(Session &session, Selection selection, StopToken stop)
{
    Reconciler &reconciler = *session.reconciler(selection.controller);
    const QString named = selection.object.section(u'/', -2, -2);
    const QString namespaceName = named.isEmpty() ? selection.namespaceName : named;
    session.cluster().addKnownNamespace(named);
    reconciler.attendTo([namespaceName, name = selection.object.section(u'/', -1)](const ObjectId &id) {
        return (namespaceName.isEmpty() || id.namespaceName == namespaceName) && (name.isEmpty() || id.name == name);
    });
    if (const Result<> loaded = co_await load(session, reconciler, namespaceName, stop); !loaded)
        co_return failure(loaded.error());
    const auto isUnread = [unread = reconciler.controller().status().unreadKinds](const GroupKind &type) {
        return unread.contains(type.kind);
    };
    if (!selection.group.kinds.isEmpty() && std::ranges::all_of(selection.group.kinds, isUnread))
        co_return failure(Error::Kind::Forbidden, u"%1 cannot be listed."_s.arg(selection.group.title));

    if (selection.object.isEmpty()) {
        if (!co_await until(&reconciler, &Reconciler::statusChanged, [&] { return reconciler.isSettled(); }, stop))
            co_return cancelled();
        QList<Decision> rows = reconciler.listedRows(namespaceName);
        rows.removeIf([&selection](const Decision &row) { return !selection.group.has(row.id); });
        if (rows.isEmpty())
            tellAbout(session.cluster().config().name,
                      u"No %1 were found in %2."_s.arg(selection.group.title.isEmpty() ? reconciler.info().title
                                                                                       : selection.group.title,
                                                       namespaceName.isEmpty() ? u"any namespace"_s : namespaceName));
        co_return trusted(reconciler, rows);
    }
    // Only this row is waited for; another may be stuck on a silent server.
    const Result<ObjectId> id = findRowOfAnyKind(reconciler, selection);
    if (!id)
        co_return failure(id.error());
    if (!co_await until(&reconciler, &Reconciler::statusChanged, [&] { return reconciler.isSettled(*id); }, stop))
        co_return cancelled();
    const Decision row = reconciler.rows().value(*id);
    if (!reconciler.rows().contains(*id) || row.missing)
        co_return failure(Error::Kind::NotFound, row.missing ? row.message : u"%1 was deleted."_s.arg(id->text()));
    co_return trusted(reconciler, {row});
}

Result<ObjectId> findNode(const QList<Node> &nodes, const QString &kind, const QString &path,
                          const QString &namespaceName, const QString &listingCommand)
{
    const QString wanted = path.contains(u'/') || namespaceName.isEmpty() ? path : namespaceName + u'/' + path;
    const bool isBare = !wanted.contains(u'/');
    QList<ObjectId> matches;
    QStringList others;
    for (const Node &row : nodes) {
        if (row.id.type.kind.compare(kind, Qt::CaseInsensitive) != 0)
            continue;
        const QString candidate = isBare ? row.id.name : row.id.path();
        if (candidate == wanted)
            matches.append(row.id);
        else if (!row.missing
                 && (isBare || row.id.name == wanted.section(u'/', 1)
                     || row.id.namespaceName == wanted.section(u'/', 0, 0)))
            others.append(candidate);
    }
    if (matches.size() == 1)
        return matches.first();
    if (matches.size() > 1)
        return failure(Error::Kind::BadInput, u"Several namespaces have a %1 %2."_s.arg(kind, wanted),
                       u"Name it as NS/NAME."_s);
    const QString nearest = nearestName(wanted, others);
    return failure(Error::Kind::NotFound, u"%1 %2 was not found."_s.arg(kind, wanted),
                   nearest.isEmpty() ? u"pilothouse %1 lists them."_s.arg(listingCommand)
                                     : u"Did you mean %1?"_s.arg(nearest));
}

QStringList tableNames()
{
    QStringList names;
    for (const Feature &feature : features()) {
        names.append(feature.name);
        std::ranges::transform(feature.groups, std::back_inserter(names), &RowGroup::name);
    }
    names.removeDuplicates();
    return names;
}

Exit exitFor(const QList<Decision> &rows)
{
    return std::ranges::any_of(rows, isFailing, &Decision::state) ? Exit::Trouble : Exit::Success;
}

QJsonObject rowJson(const Node &row)
{
    return {{u"namespace"_s, row.id.namespaceName},
            {u"name"_s, row.id.name},
            {u"state"_s, stateName(row.state)},
            {u"message"_s, row.message}};
}

} // namespace Pilothouse
