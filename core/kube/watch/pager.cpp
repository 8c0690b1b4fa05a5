#include "core/kube/watch/pager.h"

namespace Pilothouse {
namespace {

/// More would only wait in memory for their turn to be parsed.
constexpr size_t mostPagesAhead = 2;
constexpr qint64 largestWholeList = qint64(16) << 20;

} // namespace

Pager::Pager(Client &client, Request request, Sizes sizes, GroupKind type, StopToken stop)
    : m_client(client)
    , m_request(std::move(request))
    , m_sizes(sizes)
    , m_type(std::move(type))
    , m_stop(std::move(stop))
{
    ask({});
}

Task<Result<Pager::Page>> Pager::next()
{
    Result<PageText> text = co_await std::exchange(m_fetches.front().page, {});
    const std::optional<PageText> preview = std::exchange(m_preview, std::nullopt);
    const bool isFirst = m_fetches.front().token.isEmpty() && !preview;
    m_fetches.pop_front();
    // Pages may get through a slow link, or under a limit of size, where the whole does not.
    if (preview && !text && !failedWith(text, Error::Kind::Cancelled))
        text = *preview;
    if (!text)
        co_return failure(text.error());

    const QString &token = text->continueToken;
    const bool isPreview = isFirst && isBetterFetchedWhole(*text);
    if (isPreview)
        m_preview = *text;
    // A page that had to be fetched again may lead elsewhere than its first attempt said.
    if (!m_fetches.empty() && m_fetches.front().token != token)
        m_fetches.clear();
    if (m_fetches.empty() && !token.isEmpty())
        ask(isPreview ? QString() : token);
    askAhead();
    co_return Page{*text, isPreview};
}

/// A server has a whole list in its cache, but often has to decode later pages from etcd, at several times the cost.
bool Pager::isBetterFetchedWhole(const PageText &first) const
{
    if (m_sizes.later == 0 || first.items.isEmpty() || first.continueToken.isEmpty())
        return false;
    const qint64 bytesOfEach = first.body.size() / first.items.size();
    return first.remainingCount > m_sizes.later && first.remainingCount < largestWholeList / bytesOfEach;
}

void Pager::ask(const QString &token)
{
    Fetch &added = m_fetches.emplace_back(token);
    Request request = m_request;
    if (const int size = token.isEmpty() ? m_sizes.first : m_sizes.later; size > 0 && !m_preview)
        request.query.emplaceBack(u"limit"_s, QString::number(size));
    request.query.emplaceBack(u"continue"_s, token);
    // What follows the first page is decided only once that has come.
    if (!token.isEmpty()) {
        request.onFirstPiece = [this, &added](const QByteArray &piece) {
            added.nextToken = continueTokenAtStart(piece);
            askAhead();
        };
    }
    added.scope = std::make_unique<Scope>(m_stop);
    added.page = fetch(request, token, added.scope->token());
}

void Pager::askAhead()
{
    if (!m_fetches.empty() && m_fetches.size() < mostPagesAhead && !m_fetches.back().nextToken.isEmpty())
        ask(m_fetches.back().nextToken);
}

Task<Result<PageText>> Pager::fetch(Request request, QString token, StopToken stop)
{
    const auto response = co_await m_client.get(request, stop);
    if (!response)
        co_return failure(response.error());
    const auto split = [body = response->body, type = m_type] { return splitListPage(body, type); };
    const Result<PageText> page = (co_await onWorker(split, stop)).value_or(cancelled());
    if (page && !token.isEmpty() && page->continueToken == token)
        co_return failure(Error::Kind::Rejected, u"The server keeps sending the same page of a list."_s);
    co_return page;
}

} // namespace Pilothouse
