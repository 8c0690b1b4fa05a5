#pragma once

#include "core/base/async.h"
#include "core/objects/object.h"

#include <QWidget>

namespace Pilothouse {

/// A tab of a detail panel that reads only while it is in view.
class ObjectTab : public QWidget
{
    Q_OBJECT

public:
    [[nodiscard]] virtual bool suits(const ObjectId &id) const = 0;
    /// False if it has something to say of what is missing, too.
    [[nodiscard]] virtual bool needsObject() const { return true; }
    void present(const ObjectId &id);
    /// What it shows stays until the new reading is there.
    void reload();
    virtual void objectChanged() { reload(); }

signals:
    void linkClicked(const QVariant &link);

protected:
    [[nodiscard]] const ObjectId &shown() const { return m_id; }
    virtual void clear() = 0;
    /// Whatever it awaits, it must not touch the tab once \a stop is requested.
    virtual Task<> load(StopToken stop) = 0;
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;

private:
    ObjectId m_id;
    std::unique_ptr<Scope> m_load;
};

} // namespace Pilothouse
