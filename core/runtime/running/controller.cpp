#include "core/runtime/running/controller.h"

#include "core/base/text.h"

namespace Pilothouse {

QString Fact::text(const QDateTime &now) const
{
    QString shown = oneLine(value.toString());
    if (value.typeId() == QMetaType::QDateTime) {
        const QDateTime time = value.toDateTime();
        // The cluster's clock may be a little ahead of ours.
        shown = time > now + 2s ? u"in "_s + shortDuration(time - now) : shortDuration(now - time) + u" ago"_s;
        shown = time.isValid() ? shown : QString();
    }
    return note.isEmpty() || shown.isEmpty() ? shown : u"%1 (%2)"_s.arg(shown, note);
}

QString Fact::exactText() const
{
    const bool isTime = value.typeId() == QMetaType::QDateTime;
    return isTime ? value.toDateTime().toLocalTime().toString(u"ddd yyyy-MM-dd HH:mm:ss t") : value.toString();
}

Fact Decision::fact(const QString &label) const
{
    const auto found = std::ranges::find(facts, label, &Fact::label);
    return found == facts.end() ? Fact{label, {}} : *found;
}

std::optional<Decision> Controller::observe(const ObjectId & /*id*/)
{
    return std::nullopt;
}

void Controller::invalidateCache(const ObjectId & /*id*/) {}

Decision Controller::placeholder(const ObjectId &id) const
{
    return {{id, State::Pending, u"Checking…"_s}};
}

Conclusion Controller::conclude(const Decision & /*decision*/, const RunReport &report)
{
    return {.retry = !report.result};
}

Result<> Controller::mayReconcile() const
{
    return {};
}

QList<Action> Controller::actions(const ObjectId & /*id*/) const
{
    return {};
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): overrides are coroutines.
Result<> Controller::mayWriteThroughout(const QStringList & /*namespaces*/) const
{
    return {};
}

Task<Secrecy> Controller::secrecyOf(QJsonObject /*object*/, StopToken /*stop*/)
{
    co_return Secrecy();
}

} // namespace Pilothouse
