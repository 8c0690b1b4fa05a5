#pragma once

#include <QDialog>
#include <QIcon>

class QLineEdit;
class QTreeWidget;

namespace Pilothouse {

/// Finds anything by a few words, in any order. Show it with open(); it deletes itself.
class Palette : public QDialog
{
    Q_OBJECT

public:
    struct Entry
    {
        QString title;
        QString detail; ///< What it is, and where. It is searched too.
        std::function<void()> take;
        QIcon icon = {};
        QStringList aliases = {}; ///< In lower case. Each is as good as its title.
        QStringList keywords = {}; ///< Likewise, and as good as its detail.
    };

    static QStringList wordsIn(QString query);

    explicit Palette(QWidget *parent);

    /// Of equally good matches, the earlier comes first.
    void setEntries(QList<Entry> entries);

signals:
    void queryChanged(const QString &query);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void search();
    void takeCurrent();

    QList<Entry> m_entries;
    QList<Entry> m_matches;
    QLineEdit *m_query;
    QTreeWidget *m_list;
};

} // namespace Pilothouse
