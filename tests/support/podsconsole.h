#pragma once

#include "controllers/pods/podcontroller.h"
#include "core/objects/kinds.h"
#include "core/runtime/writing/journal.h"
#include "core/session/session.h"
#include "tests/support/testing.h"

#include <QSignalSpy>
#include <QTemporaryDir>

/// The pod controller in a session of its own, unlocked, once it has decided every row.
class PodsConsole
{
public:
    PodsConsole(const ContextConfig &config, const Consul::Connection &connection, const Consul::Settings &settings,
                QString home)
        : m_session(config, m_journal, {})
        , m_home(std::move(home))
    {
        auto made =
            std::make_unique<Consul::PodController>(m_session.cluster(), m_session.clock(), connection, settings);
        controller = made.get();
        m_session.gate().addDestination(Consul::consulDestination, controller->makeDestination());
        m_session.gate().setAllLocked(false);
        reconciler = &m_session.add(std::move(made));
        reconciler->start();
        EVENTUALLY(reconciler->isSettled() && reconciler->isIdle());
    }

    [[nodiscard]] ObjectId id(const QString &name = "foo") const { return {podKind, m_home, name}; }
    [[nodiscard]] Decision row(const QString &name = "foo") const { return reconciler->rows().value(id(name)); }
    [[nodiscard]] bool has(const QString &name) const { return reconciler->rows().contains(id(name)); }
    [[nodiscard]] QString agreement(const QString &name = "foo") const
    {
        return row(name).fact("Consul").value.toString();
    }

    /// As a click on the plan in view.
    RunReport reconcile(const QString &name = "foo") const
    {
        return finish(reconciler->run({id(name), {}, row(name).plan}, {}));
    }

    /// The same, while \a rival writes between the plan and its first request.
    RunReport reconcileAgainst(const QString &name, std::function<void()> rival) const
    {
        ManualRun request{id(name), {}, row(name).plan};
        request.onProgress = [&rival](const QString &text) {
            if (rival && text.startsWith("Sending"))
                std::exchange(rival, {})();
        };
        return finish(reconciler->run(request, {}));
    }

    [[nodiscard]] QString journal() const { return contentsOf(m_folder.filePath("journal.jsonl")); }

    void automate() const
    {
        reconciler->setAutomatic([](const ObjectId &) { return Result<>(); });
        EVENTUALLY(reconciler->isIdle());
    }

    /// Returns when a read that began after this call has been acted on.
    void readConsul() const
    {
        const QSignalSpy reads(controller->catalog().get(), &Consul::Catalog::readEnded);
        for (const int count : {1, 2}) {
            controller->catalog()->readSoon();
            EVENTUALLY(reads.size() >= count && reconciler->isIdle());
        }
    }

    Consul::PodController *controller = nullptr;
    Reconciler *reconciler = nullptr;

private:
    QTemporaryDir m_folder;
    Journal m_journal{m_folder.path()};
    Session m_session;
    QString m_home;
};
