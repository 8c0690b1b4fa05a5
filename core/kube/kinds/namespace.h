#pragma once

#include "core/kube/watch/list.h"
#include "core/objects/kinds.h"

#include <QMap>

namespace Pilothouse {

struct Namespace : Object
{
    Namespace(const GroupKind &type, const QJsonObject &json)
        : Object(type, json)
    {
        const QJsonObject all = json[u"metadata"][u"labels"].toObject();
        for (auto label = all.begin(); label != all.end(); ++label)
            labels.insert(label.key(), label->toString());
    }

    static Query all() { return {.type = namespaceKind, .metadataOnly = true}; }

    QMap<QString, QString> labels;
};

} // namespace Pilothouse
