#include "ui/tabs/secrettab.h"

#include "core/base/text.h"
#include "core/objects/kinds.h"
#include "ui/tabs/detailtext.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>

namespace Pilothouse {
namespace {

using Wish = SecretTab::Wish;

QByteArray bytesIn(const QJsonValue &encoded)
{
    return QByteArray::fromBase64(encoded.toString().toLatin1());
}

/// What is not text stays in base64.
QString secretTextOf(const QJsonValue &encoded)
{
    const QByteArray bytes = bytesIn(encoded);
    return bytes.isValidUtf8() && !bytes.contains('\0') ? QString::fromUtf8(bytes) : encoded.toString();
}

void copyUnremembered(const QString &text)
{
    auto *data = new QMimeData;
    data->setText(text);
    // Clipboard managers leave such an entry out of their history.
    data->setData(u"x-kde-passwordManagerHint"_s, "secret");
    QGuiApplication::clipboard()->setMimeData(data);
}

QList<Paragraph> describeKeys(const QJsonObject &values, const Wish &granted)
{
    QList<Paragraph> text;
    for (auto value = values.begin(); value != values.end(); ++value) {
        const QString key = value.key();
        const auto link = [&key](const QString &label, Wish::Kind kind) {
            return Span{label, Span::Style::Link, QVariant::fromValue(Wish{kind, key})};
        };
        const QByteArray bytes = bytesIn(*value);
        const bool isText = secretTextOf(*value).toUtf8() == bytes;
        const bool isRevealed = granted == Wish{Wish::Kind::Reveal, key};
        const QString size =
            counted(bytes.size(), u"byte"_s) + (isText ? QString() : SecretTab::tr(", given in base64"));
        text.append({{{key, Span::Style::Strong}, {u"  "_s + size, Span::Style::Muted}}, Paragraph::Shape::Section});
        text.append(
            {{isRevealed ? link(SecretTab::tr("Hide"), Wish::Kind::Hide)
                         : link(SecretTab::tr("Reveal"), Wish::Kind::Reveal),
              {u"   "_s},
              link(SecretTab::tr("Copy"), Wish::Kind::Copy),
              {granted == Wish{Wish::Kind::Copy, key} ? SecretTab::tr("   Copied") : QString(), Span::Style::Good}}});
        if (isRevealed)
            text.append({{{secretTextOf(*value), Span::Style::Code}}});
    }
    return text.isEmpty() ? remark(SecretTab::tr("It has no keys.")) : text;
}

} // namespace

SecretTab::SecretTab(Session &session)
    : m_session(session)
    , m_text(new DocumentView(u"values"_s, tr("Values")))
{
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_text);
    setFocusProxy(m_text);
    connect(m_text, &DocumentView::linkClicked, this, [this](const QVariant &link) {
        m_wish = link.value<Wish>();
        reload();
    });
}

bool SecretTab::suits(const ObjectId &id) const
{
    return id.type == secretKind;
}

void SecretTab::clear()
{
    m_wish = {};
    m_text->setParagraphs(remark(tr("Loading…")));
}

void SecretTab::hideEvent(QHideEvent *event)
{
    ObjectTab::hideEvent(event);
    clear();
}

Task<> SecretTab::load(StopToken stop)
{
    const Wish wish = std::exchange(m_wish, {});
    QList<Paragraph> covered;
    {
        const Result<QJsonObject> secret = co_await m_session.cluster().fetch(shown(), stop);
        if (stop.stop_requested())
            co_return;
        const QJsonObject values = secret.value_or(QJsonObject()).value(u"data").toObject();
        if (wish.kind == Wish::Kind::Copy && values.contains(wish.key))
            copyUnremembered(secretTextOf(values[wish.key]));
        covered = secret ? describeKeys(values, {}) : remark(secret.error().text());
        m_text->setParagraphs(secret ? describeKeys(values, wish) : covered);
    }
    if (co_await sleepFor(m_session.clock(), longestRevealed, stop))
        m_text->setParagraphs(covered);
}

} // namespace Pilothouse
