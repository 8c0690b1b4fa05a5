#pragma once

#include "controllers/kustomizations/diff/livecheckout.h"

namespace Pilothouse {

class Workspace;

/// The repository that the window has open, if any. It is independent of the context, and needs none.
class Repository : public QObject
{
    Q_OBJECT

public:
    struct Opened
    {
        Flux::Checkout checkout;
        std::shared_ptr<Flux::Renderer> renderer;
    };

    Repository(Workspace &workspace, Flux::BuildOptions options);

    /// The top of a repository opens on the entry that was last used there, or on its only one. Otherwise the user
    /// chooses. An empty root is likewise the remembered one.
    void open(const Flux::Target &target);
    /// Opens the last one again, unless the user has opened or closed one since the start.
    void resume();
    void close();

    [[nodiscard]] bool isOpening() const { return m_isOpening; }
    /// Why the last open() failed, if it did.
    [[nodiscard]] const Result<> &outcome() const { return m_outcome; }
    /// The top of the repository; empty if none is open.
    [[nodiscard]] const QString &folder() const { return m_folder; }
    /// The clusters found there, as paths from the top.
    [[nodiscard]] const QStringList &entries() const { return m_entries; }
    void chooseEntry(const QString &path);
    /// Null until there is an entry.
    [[nodiscard]] Flux::LiveCheckout *checkout() const { return m_checkout.get(); }

    /// Resumes the last one if need be, and waits for its render. No value if there is none, or it cannot be read.
    Task<std::optional<Opened>> whenOpened(StopToken stop);
    [[nodiscard]] const Flux::BuildOptions &options() const { return m_options; }
    void reopen(const Flux::Target &target, const Flux::BuildOptions &options);
    /// Null for none. It need not outlive this.
    void setClusterCrds(Flux::ClusterCrds *crds);
    /// The Git ref to compare with. It stays when the entry changes.
    [[nodiscard]] const QString &base() const { return m_base; }
    void setBase(const QString &ref);

    /// Of Kustomizations and their makers. No value while there are none, or some are still being rendered and none has
    /// failed.
    [[nodiscard]] std::optional<int> failureCount() const { return m_failureCount; }
    /// The top folders of those that were opened before, sorted.
    [[nodiscard]] QStringList recentFolders() const;
    void openInEditor(const Location &location);

signals:
    void changed();
    /// Its files may be others than they were: one was saved, or another entry was chosen.
    void saved();
    /// Something that the user asked for could not be done.
    void failed(const Pilothouse::Error &error);

private:
    Task<> look(Flux::Target target, StopToken stop);
    void start(const Flux::Target &target);
    void remember();
    void countFailures();

    Workspace &m_workspace;
    Flux::BuildOptions m_options;
    Flux::Target m_asked;
    Flux::Target m_remembered;
    QPointer<Flux::ClusterCrds> m_clusterCrds;
    QString m_base;
    QString m_folder;
    QStringList m_entries;
    std::optional<int> m_failureCount;
    bool m_isOpening = false;
    bool m_mayResume = true;
    Result<> m_outcome;
    std::unique_ptr<Flux::LiveCheckout> m_checkout;
    std::unique_ptr<Scope> m_opening;
};

} // namespace Pilothouse
