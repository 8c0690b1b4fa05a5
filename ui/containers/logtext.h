#pragma once

#include "core/containers/logline.h"
#include "ui/widgets/throttle.h"

#include <QPlainTextEdit>

namespace Pilothouse {

/// Lines of logs as they arrive, coloured by their pod. It keeps a LogBuffer, and shows the last of those that match.
class LogText : public QPlainTextEdit
{
    Q_OBJECT

public:
    static constexpr int mostShown = 5000;

    LogText();

    void add(const QList<LogLine> &lines);
    void forget();
    /// Every word must be in a line, or in the name of its pod or container. One that starts with "-" must not.
    void setFilter(const QString &words);
    void setPaused(bool isPaused);
    void setTimesShown(bool areShown);

    /// Those that have come since it was paused.
    [[nodiscard]] qsizetype unshownCount() const { return m_unshown; }
    /// All that match, each with its time and its source.
    [[nodiscard]] QByteArray asFile() const;

protected:
    void changeEvent(QEvent *event) override;

private:
    void startOver();
    void catchUp();
    [[nodiscard]] bool matches(const LogLine &line) const;
    void write(QTextCursor &cursor, const LogLine &line);

    LogBuffer m_buffer;
    qsizetype m_unshown = 0; ///< At the end of the buffer.
    bool m_mustStartOver = false;
    bool m_isPaused = false;
    bool m_showsTimes = false;
    QStringList m_words;
    QHash<QString, qsizetype> m_pods; ///< Each with the number of its colour.
    QSet<QString> m_containers;
    Throttle m_throttle{[this] { catchUp(); }, 50ms};
};

} // namespace Pilothouse
