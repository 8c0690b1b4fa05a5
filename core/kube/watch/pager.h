#pragma once

#include "core/kube/transport/client.h"
#include "core/kube/watch/watchframes.h"

#include <list>

namespace Pilothouse {

/// Fetches the pages of one list, each as soon as the one before has named it. Protobuf does that in its first bytes,
/// so the server works on the next page while it still sends this one.
class Pager
{
public:
    /// How many objects to ask for; zero for all.
    struct Sizes
    {
        int first = 0;
        int later = 0;
    };

    struct Page : PageText
    {
        bool isPreview = false; ///< The next page has these objects again, and all others.
    };

    Pager(Client &client, Request request, Sizes sizes, GroupKind type, StopToken stop);

    /// Do not call it again after an error, or after a page with no continue token.
    Task<Result<Page>> next();

private:
    struct Fetch
    {
        QString token;
        QString nextToken = {}; ///< Once its first bytes have come.
        Task<Result<PageText>> page = {};
        std::unique_ptr<Scope> scope = {};
    };

    [[nodiscard]] bool isBetterFetchedWhole(const PageText &first) const;
    void ask(const QString &token);
    void askAhead();
    Task<Result<PageText>> fetch(Request request, QString token, StopToken stop);

    Client &m_client;
    Request m_request;
    Sizes m_sizes;
    GroupKind m_type;
    StopToken m_stop;
    std::optional<PageText> m_preview; ///< While the whole list is being fetched.
    std::list<Fetch> m_fetches;
};

} // namespace Pilothouse
