#pragma once

#include <QHash>
#include <QSet>
#include <QStringList>

namespace Pilothouse {

inline const QString maskText = QStringLiteral("***");

/// Values that are known to be secret, and are recognised in the forms in which programs quote them: in any case,
/// in base64, escaped for JSON or an address, a line at a time, or out of the JSON that they hold. Cheap to copy.
class SecretValues
{
public:
    SecretValues() = default;
    SecretValues(std::initializer_list<QString> values);

    void add(const QString &value);
    void add(const QStringList &values);
    void unite(const SecretValues &other);

    [[nodiscard]] bool isEmpty() const { return m_forms.isEmpty(); }
    /// Those that stand nowhere by chance, unlike "admin" or "5432".
    [[nodiscard]] SecretValues unmistakable() const;

    /// One that is not unmistakable is masked only as a whole word, since gaps in other words would give it away.
    /// One of under four characters must be all of the text, or stand in quotes.
    [[nodiscard]] QString maskedIn(const QString &text) const;
    [[nodiscard]] bool areIn(const QString &text) const { return maskedIn(text) != text; }

    bool operator==(const SecretValues &other) const { return m_forms == other.m_forms; }

private:
    void addForm(const QString &form);
    void addParts(const QString &value);
    /// Of the longest form that starts there; 0 if none does.
    [[nodiscard]] qsizetype lengthAt(QStringView text, qsizetype start) const;

    QSet<QString> m_forms;
    QMultiHash<size_t, QString> m_byStart; ///< So that a text is read once, however many values there are.
};

} // namespace Pilothouse
