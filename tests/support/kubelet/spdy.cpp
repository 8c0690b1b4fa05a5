#include "tests/support/kubelet/spdy.h"

#include <QtEndian>

namespace {

enum ControlFrame : quint32 {
    SynStream = 0x80030001,
    SynReply = 0x80030002,
    ResetStream = 0x80030003,
    Ping = 0x80030006
};
constexpr quint8 finFlag = 1;

QByteArray bytesOf(quint32 word)
{
    QByteArray bytes(4, Qt::Uninitialized);
    qToBigEndian(word, bytes.data());
    return bytes;
}

quint32 wordAt(const QByteArray &bytes, qsizetype position)
{
    return qFromBigEndian<quint32>(bytes.mid(position, 4).leftJustified(4, '\0').constData());
}

/// The protocol fixes it, and both ends prime their compression of headers with it.
QByteArray dictionary()
{
    const QByteArray words =
        "options,head,post,put,delete,trace,accept,accept-charset,accept-encoding,accept-language,accept-ranges,age,"
        "allow,authorization,cache-control,connection,content-base,content-encoding,content-language,content-length,"
        "content-location,content-md5,content-range,content-type,date,etag,expect,expires,from,host,if-match,"
        "if-modified-since,if-none-match,if-range,if-unmodified-since,last-modified,location,max-forwards,pragma,"
        "proxy-authenticate,proxy-authorization,range,referer,retry-after,server,te,trailer,transfer-encoding,upgrade,"
        "user-agent,vary,via,warning,www-authenticate,method,get,status,200 OK,version,HTTP/1.1,url,public,set-cookie,"
        "keep-alive,origin";
    QByteArray all;
    for (const QByteArray &word : words.split(','))
        all += bytesOf(static_cast<quint32>(word.size())) + word;
    return all
           + "100101201202205206300302303304305306307402405406407408409410411412413414415416417502504505"
             "203 Non-Authoritative Information204 No Content301 Moved Permanently400 Bad Request401 Unauthorized"
             "403 Forbidden404 Not Found500 Internal Server Error501 Not Implemented503 Service Unavailable"
             "Jan Feb Mar Apr May Jun Jul Aug Sept Oct Nov Dec 00:00:00 Mon, Tue, Wed, Thu, Fri, Sat, Sun, GMT"
             "chunked,text/html,image/png,image/jpg,image/gif,application/xml,application/xhtml+xml,text/plain,"
             "text/javascript,publicprivatemax-age=gzip,deflate,sdchcharset=utf-8charset=iso-8859-1,utf-,*,enq=0.";
}

void prime(z_stream &stream, int (*setDictionary)(z_streamp, const Bytef *, uInt))
{
    const QByteArray words = dictionary();
    setDictionary(&stream, reinterpret_cast<const Bytef *>(words.constData()), static_cast<uInt>(words.size()));
}

QByteArray passed(z_stream &stream, int (*step)(z_streamp, int), QByteArray input)
{
    QByteArray output(4096, Qt::Uninitialized);
    stream.next_in = reinterpret_cast<Bytef *>(input.data());
    stream.avail_in = static_cast<uInt>(input.size());
    stream.next_out = reinterpret_cast<Bytef *>(output.data());
    stream.avail_out = static_cast<uInt>(output.size());
    if (step(&stream, Z_SYNC_FLUSH) == Z_NEED_DICT) {
        prime(stream, inflateSetDictionary);
        step(&stream, Z_SYNC_FLUSH);
    }
    return output.chopped(stream.avail_out);
}

} // namespace

SpdyServer::SpdyServer(QTcpSocket *socket, const QByteArray &protocol)
    : QObject(socket)
    , m_socket(socket)
{
    inflateInit(&m_inflater);
    deflateInit(&m_deflater, Z_DEFAULT_COMPRESSION);
    prime(m_deflater, deflateSetDictionary);
    socket->write(
        "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: SPDY/3.1\r\nX-Stream-Protocol-Version: "
        + protocol + "\r\n\r\n");
    connect(socket, &QTcpSocket::readyRead, this, &SpdyServer::readFrames);
}

SpdyServer::~SpdyServer()
{
    inflateEnd(&m_inflater);
    deflateEnd(&m_deflater);
}

void SpdyServer::send(quint32 stream, const QByteArray &data)
{
    if (!data.isEmpty())
        writeFrame(stream, 0, data);
}

void SpdyServer::endStream(quint32 stream)
{
    writeFrame(stream, finFlag, {});
}

void SpdyServer::close()
{
    m_socket->disconnectFromHost();
}

void SpdyServer::readFrames()
{
    while (m_socket->bytesAvailable() >= 8) {
        const QByteArray head = m_socket->peek(8);
        const quint32 firstWord = wordAt(head, 0);
        const quint32 length = wordAt(head, 4) & 0xffffff;
        if (m_socket->bytesAvailable() < 8 + length)
            return;
        const QByteArray payload = m_socket->read(8 + length).sliced(8);
        if (firstWord == SynStream) {
            accept(payload);
        } else if (firstWord == Ping) {
            writeFrame(Ping, 0, payload);
        } else if (firstWord == ResetStream) {
            emit streamEnded(wordAt(payload, 0));
        } else if (firstWord >> 31 == 0) {
            emit received(firstWord, payload);
            if ((head.at(4) & finFlag) != 0)
                emit streamEnded(firstWord);
        }
    }
}

void SpdyServer::accept(const QByteArray &payload)
{
    const QByteArray block = passed(m_inflater, inflate, payload.mid(10));
    QByteArrayList texts;
    for (qsizetype position = 4; position < block.size(); position += 4 + texts.last().size())
        texts.append(block.mid(position + 4, wordAt(block, position)));
    Headers headers;
    for (qsizetype i = 0; i + 1 < texts.size(); i += 2)
        headers.insert(texts.at(i), texts.at(i + 1));
    writeFrame(SynReply, 0, payload.first(4) + passed(m_deflater, deflate, bytesOf(0)));
    emit opened(wordAt(payload, 0), headers);
}

void SpdyServer::writeFrame(quint32 firstWord, quint8 flags, const QByteArray &payload)
{
    m_socket->write(bytesOf(firstWord) + bytesOf((quint32(flags) << 24) | static_cast<quint32>(payload.size()))
                    + payload);
}
