#pragma once

#include "core/session/session.h"
#include "ui/widgets/documentview.h"

namespace Pilothouse {

/// A link that copies its text.
struct TextToCopy
{
    QString text;

    bool operator==(const TextToCopy &) const = default;
};

/// A link to the plan that replaces a pod.
struct PodToReplace
{
    ObjectId id;

    bool operator==(const PodToReplace &) const = default;
};

/// Tells a failing object's first cause, the evidence for it, and the next step.
class Advisor : public QObject
{
    Q_OBJECT

public:
    /// What a repository knows. \a chain starts with the first cause, and goes on with what that holds up.
    struct Lead
    {
        QList<Paragraph> text = {};
        bool isRemedy = false; ///< It takes the place of the general advice.
    };
    using LeadFinder = std::function<Lead(const QList<ObjectId> &chain)>;

    explicit Advisor(Session &session);

    void setLeadFinder(LeadFinder finder) { m_findLead = std::move(finder); }
    /// Empty unless it is failing. If it \a hasOwnRemedy and is the first cause itself, only what is known besides.
    QList<Paragraph> adviceOn(const ObjectId &id, bool hasOwnRemedy);

signals:
    /// More evidence has come.
    void changed();

private:
    QList<Paragraph> evidenceFor(const Node &cause);
    Task<> loadLastLines(LogSource source, StopToken stop);

    Session &m_session;
    LeadFinder m_findLead;
    Node m_witnessed; ///< The cause whose evidence this is, as it was when that was read.
    QList<Paragraph> m_evidence;
    std::unique_ptr<Scope> m_load;
};

} // namespace Pilothouse
