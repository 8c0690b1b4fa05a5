#pragma once

#include "controllers/kustomizations/postbuild/output.h"
#include "core/base/parallel.h"

namespace Pilothouse::Flux {

/// What the last pass over a render's outputs has made of each. The next render shares most of them, and as long as
/// the \a Premise stays the same, only the others need a pass. Cheap to copy.
template<typename Premise, typename Value>
class PassMemo
{
public:
    /// What \a work makes of each of \a outputs, of which none is null. It is called on all cores.
    std::vector<Value> run(const Premise &premise, const QList<OutputPtr> &outputs,
                           const std::function<Value(const Output &)> &work)
    {
        const Entries earlier = premise == m_premise ? m_entries : Entries();
        std::vector<Value> values(outputs.size());
        onAllCores(outputs.size(), [&](qsizetype i) {
            const Output &output = *outputs[i];
            const auto known = earlier.constFind(output.objects.constData());
            const bool isKnown = known != earlier.cend() && known->output->copiedSecrets == output.copiedSecrets;
            values[i] = isKnown ? known->value : work(output);
        });
        m_premise = premise;
        m_entries.clear();
        for (qsizetype i = 0; i < outputs.size(); ++i) {
            if (!outputs[i]->objects.isEmpty())
                m_entries.insert(outputs[i]->objects.constData(), {outputs[i], values[i]});
        }
        return values;
    }

private:
    struct Entry
    {
        OutputPtr output;
        Value value;
    };

    /// By the address of the objects, since an output is copied whenever secrets are handed down to it.
    using Entries = QHash<const RenderedObject *, Entry>;

    Premise m_premise;
    Entries m_entries;
};

} // namespace Pilothouse::Flux
