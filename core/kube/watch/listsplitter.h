#pragma once

#include "core/objects/object.h"

namespace Pilothouse {

/// Items of a list that are not parsed yet.
struct ItemTexts
{
    QByteArrayList texts;
    bool areProtobuf = false;
};

struct ListMetadata
{
    QString resourceVersion;
    QString continueToken;
    qint64 remainingCount = 0; ///< Of the objects on later pages. A server tells that only of a list with no selector.
};

/// Cuts a list into its items while it still comes, however the network split it. It takes JSON, and pods as protobuf.
class ListSplitter
{
public:
    /// Far above the 3 MiB that the API server accepts for one object.
    static constexpr qsizetype maxItemSize = qsizetype(32) << 20;

    class Encoding;

    explicit ListSplitter(GroupKind type);
    ~ListSplitter();
    Q_DISABLE_COPY_MOVE(ListSplitter)

    /// The items that \a bytes completes.
    Result<ItemTexts> feed(const QByteArray &bytes);
    /// An error unless all that it was fed is one whole list. Until then, the items prove nothing.
    [[nodiscard]] Result<ListMetadata> finish() const;

private:
    GroupKind m_type;
    QByteArray m_pending;
    std::unique_ptr<Encoding> m_encoding;
};

/// A whole answer, cut up.
struct PageText : ListMetadata
{
    ItemTexts items;
};

struct ListPage
{
    QList<ObjectPtr> objects;
    QString resourceVersion;
};

Result<PageText> splitListPage(const QByteArray &body, const GroupKind &type);
Result<QList<ObjectPtr>> parseItems(const ItemTexts &items, const GroupKind &type, ObjectParser parse);
Result<ListPage> parseListPage(const QByteArray &body, const GroupKind &type, ObjectParser parse);

} // namespace Pilothouse
