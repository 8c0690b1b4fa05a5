#include "controllers/kustomizations/blame/subject.h"

#include "controllers/kustomizations/survey/selection.h"
#include "core/base/text.h"

namespace Pilothouse::Flux {

namespace {

bool answersTo(const ObjectId &id, const ObjectId &wanted)
{
    static const QRegularExpression hash(uR"(-[2456789bcdfghkmt]{10}\z)"_s);
    const bool isOfKind = id.type.kind.compare(wanted.type.kind, Qt::CaseInsensitive) == 0
                          && (wanted.type.group.isEmpty() || wanted.type.group == id.type.group);
    const bool isThere =
        wanted.namespaceName.isEmpty() || id.namespaceName.isEmpty() || id.namespaceName == wanted.namespaceName;
    return isOfKind && isThere && (id.name == wanted.name || QString(id.name).remove(hash) == wanted.name);
}

Result<BlameSubject> objectNamed(Survey survey, const ObjectId &wanted)
{
    QList<BlameSubject> found;
    QStringList alike;

    for (const Row *row : survey.producers()) {

        const QList<RenderedObject> objects = row->objects();
        for (qsizetype position = 0; position < objects.size(); ++position) {
            const ObjectId &id = objects[position].id;
            if (answersTo(id, wanted))
                found.append({objects[position], row->id, position});
            else if (id.type.kind.compare(wanted.type.kind, Qt::CaseInsensitive) == 0)
                alike.append(id.path());
        }
    }
    if (found.size() == 1)
        return found.first();
    if (found.size() > 1) {
        QStringList names;
        for (const BlameSubject &one : std::as_const(found))
            names.append(u"%1 from %2"_s.arg(one.object.id.text(), one.producer.text()));
        return failure(Error::Kind::BadInput, u"The checkout has several such objects: %1."_s.arg(listed(names)));
    }
    const QString nearest = nearestName(wanted.path(), alike);
    return failure(Error::Kind::NotFound, u"The checkout does not render %1."_s.arg(wanted.text()),
                   nearest.isEmpty() ? QString() : u"Did you mean %1? "_s.arg(nearest));
}

} // namespace

Result<BlameSubject> BlameSubject::find(const Survey &survey, const ObjectId &wanted, const Catalog &catalog,
                                        const Profile &profile)
{
    Result<BlameSubject> found = objectNamed(survey, wanted);
    if (!found)
        return found;
    BlameSubject &subject = *found;
    subject.kustomization = subject.producer;
    const Row producer = survey.makers.contains(subject.producer) ? Row(survey.makers.value(subject.producer))
                                                                  : Row(survey.entries.value(subject.producer));
    for (const RenderedObject &sibling : producer.objects())
        subject.siblings.insert(sibling.id);
    while (survey.makers.contains(subject.kustomization)) {
        subject.makers.append(survey.makers.value(subject.kustomization));
        subject.kustomization = subject.makers.last().producer().value_or(ObjectId());
    }

    const QSet<ObjectId> needed = withAllTheyNeed({subject.kustomization}, survey, catalog);
    for (const Survey::Entry &entry : survey.entries) {
        if (!needed.contains(entry.id)) {
            subject.unneeded.insert(entry.id);
            continue;
        }
        subject.needed.append(entry);
        if (const Result<Inputs> inputs = entry.job.tree ? entry.job.inputs(profile) : cancelled())
            subject.inputs.insert(entry.id, *inputs);
    }
    for (const Survey::Maker &maker : survey.makers) {
        const bool makesKustomizations = maker.output && !maker.output->children.isEmpty();
        if (maker.release && !makesKustomizations && !std::ranges::contains(subject.makers, maker.id, &Node::id))
            subject.unneeded.insert(maker.id);
    }
    return found;
}

ChartPtr BlameSubject::chart() const
{
    return makers.value(0).chart.value_or(FoundChart()).chart.value_or(nullptr);
}

QList<SourceFilePtr> BlameSubject::writtenFiles() const
{
    QList<SourceFilePtr> files;
    for (const Survey::Entry &entry : needed) {
        const Inputs own = inputs.value(entry.id);
        files += own.files.values();
        if (!own.buildFiles.isEmpty())
            files.append(entry.job.tree->file(own.buildFiles.first().path));
    }
    files.removeAll(nullptr);
    return files;
}

QJsonObject realJsonOf(const RenderedObject &object)
{
    return object.unmasked.isEmpty() ? object.json : object.unmasked;
}

} // namespace Pilothouse::Flux
