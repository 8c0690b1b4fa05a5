#include "core/graph/causeindex.h"
#include "tests/support/testing.h"

#include <QRandomGenerator>

namespace {

ObjectId idOf(const QString &name)
{
    return {{{}, "K"}, "n", name};
}

/// "a>b" means that b holds a up, and "a-b" that a only depends on it. A name in \a failed has failed.
Graph graphOf(const QString &edges, const QString &failed)
{
    QMap<QString, Node> nodes;
    for (const QString &edge : edges.split(' ')) {
        for (const QString &name : {edge.first(1), edge.last(1)})
            nodes.insert(name, nodes.value(name, {idOf(name), State::Ready}));
        Node &waiter = nodes[edge.first(1)];
        waiter.links.append({idOf(edge.last(1)), Link::Kind::DependsOn, edge[1] == '>'});
        if (edge[1] == '>')
            waiter.state = State::Blocked;
    }
    for (const QChar name : failed)
        nodes[name].state = State::Failed;
    return Graph(nodes.values());
}

QString namesOf(const QList<ObjectId> &ids)
{
    QString names;
    for (const ObjectId &id : ids)
        names += id.name;
    return names;
}

QStringList chainsOf(const Graph &graph, const QString &name)
{
    QStringList chains;
    for (const CauseChain &chain : graph.causesOf(idOf(name)))
        chains.append(namesOf(chain));
    return chains;
}

} // namespace

class TestGraph : public QObject
{
    Q_OBJECT

private slots:
    void findsEveryFirstCauseByItsShortestChain()
    {
        const Graph graph = graphOf("a>b a>d b>c c>d b>e a-f", "def");
        QCOMPARE(chainsOf(graph, "a"), QStringList({"ad", "abe"}));
        QCOMPARE(chainsOf(graph, "f"), QStringList({"f"}));
    }

    void aHealthyObjectHasNoCause() { QCOMPARE(chainsOf(graphOf("a-b", "b"), "a"), QStringList()); }

    void ranksFirstCausesByHowMuchTheyHoldUp()
    {
        const Graph graph = graphOf("a>b c>z d>c e-b", "bz");
        QCOMPARE(namesOf(graph.firstCauses()), "zb");
        QCOMPARE(namesOf(graph.heldUpBy(idOf("z"))), "cd");
    }

    void aCycleIsOneCauseAndIsSpelledOut()
    {
        const Graph graph = graphOf("x>b a>b b>c c>a s>s", "abcs");
        QCOMPARE(chainsOf(graph, "x"), QStringList({"xb"}));
        QCOMPARE(namesOf(graph.firstCauses()), "as");
        QCOMPARE(namesOf(graph.cycleThrough(idOf("b"))), "bcab");
        QCOMPARE(namesOf(graph.cycleThrough(idOf("s"))), "ss");
        QCOMPARE(namesOf(graph.cycleThrough(idOf("x"))), "");
    }

    void anObjectIsInACycleExactlyWhenItReachesItself()
    {
        for (quint32 seed = 0; seed < 300; ++seed) {
            QRandomGenerator random(seed);
            const auto any = [&random] { return idOf(QString::number(random.bounded(12))); };
            Adjacency edges;
            for (int count = random.bounded(20); count > 0; --count)
                edges[any()].append(any());
            QList<ObjectId> members;
            for (const QList<ObjectId> &cycle : findCycles(edges))
                members += cycle;
            for (const ObjectId &id : edges.keys())
                QCOMPARE(members.count(id), loopThrough(edges, id).isEmpty() ? 0 : 1);
        }
    }

    void theIndexOfCausesAgreesWithAWalkFromEachObject()
    {
        for (quint32 seed = 0; seed < 500; ++seed) {
            QRandomGenerator random(seed);
            QStringList edges;
            for (int count = random.bounded(1, 16); count > 0; --count)
                edges.append(u"%1>%2"_s.arg(QChar('a' + random.bounded(10)), QChar('a' + random.bounded(10))));
            const Graph graph = graphOf(edges.join(' '), {});
            const CauseIndex index(graph);
            for (const ObjectId &id : graph.nodes().keys()) {
                const QList<CauseChain> chains = graph.causesOf(id);
                if (chains.isEmpty())
                    continue;
                QCOMPARE(namesOf(QList{id} + index.stepsFrom(id, 99)), namesOf(chains.first()));
                QCOMPARE(index.routeOf(id).value_or(CauseIndex::Route()).cause, chains.first().last());
                QCOMPARE(index.countOf(id), chains.size());
            }
        }
    }

    void aVeryLongLoopDoesNotExhaustTheStack()
    {
        constexpr int length = 100'000;
        Adjacency edges;
        for (int i = 0; i < length; ++i)
            edges[idOf(QString::number(i))] = {idOf(QString::number((i + 1) % length))};
        QCOMPARE(findCycles(edges).value(0).size(), length);
        QCOMPARE(loopsIn(edges).value(idOf("7")).size(), 20);
    }
};

QTEST_GUILESS_MAIN(TestGraph)
#include "tst_graph.moc"
