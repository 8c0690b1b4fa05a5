#pragma once

#include "core/kube/watch/cluster.h"
#include "core/runtime/running/controller.h"

/// A small controller that does what the real ones do not yet: it needs several passes, and it deletes.
///
/// For each ConfigMap labelled `notes`, it copies data.want to data.have, and then sets data.done. Once that is done,
/// a ConfigMap whose data.want is "gone" is deleted.
class NotesController : public Pilothouse::Controller
{
public:
    explicit NotesController(Pilothouse::Cluster &cluster)
        : m_cluster(cluster)
    {
    }

    [[nodiscard]] Pilothouse::ControllerInfo info() const override
    {
        return {"notes", "Notes", "ConfigMap", {}, "Scribe"};
    }
    [[nodiscard]] Pilothouse::FeedStatus status() const override { return m_notes.status(); }
    [[nodiscard]] Pilothouse::Presence counterpart() const override { return presence; }

    void start() override
    {
        m_notes = m_cluster.watch<Note>({.type = {{}, "ConfigMap"}, .labelSelector = "notes"});
        connect(m_notes.notifier(), &Pilothouse::UntypedStore::changed, this, &Controller::changed);
        connect(m_notes.notifier(), &Pilothouse::UntypedStore::statusChanged, this, &Controller::statusChanged);
    }

    Pilothouse::Task<PassResult> pass(Pilothouse::ObjectId id, Pilothouse::StopToken /*stop*/) override
    {
        const auto note = m_notes.find(id);
        co_return note ? std::optional(decide(*note)) : std::nullopt;
    }

    Pilothouse::Presence presence = Pilothouse::Presence::Absent;

private:
    struct Note : Pilothouse::Object
    {
        Note(const Pilothouse::GroupKind &type, const QJsonObject &json)
            : Object(type, json)
            , want(json["data"]["want"].toString())
            , have(json["data"]["have"].toString())
            , done(json["data"]["done"].toString())
        {
        }
        QString want;
        QString have;
        QString done;
    };

    static Pilothouse::Decision decide(const Note &note)
    {
        using namespace Pilothouse;
        Step step{Verb::Patch, note.id, "It is not as wanted."};
        step.precondition = {note.uid, note.resourceVersion};
        if (note.have != note.want)
            setField(step.after, {"data", "have"}, note.want);
        else if (note.done != note.want)
            setField(step.after, {"data", "done"}, note.want);
        else if (note.want == "gone")
            step.verb = Verb::Delete;
        else
            return {{note.id, State::Ready, "As wanted."}};
        return {{note.id, State::Drifted, step.reason}, Plan::of(step)};
    }

    Pilothouse::Cluster &m_cluster;
    Pilothouse::Store<Note> m_notes;
};
