#include "tests/fuzz/targets.h"

#include "controllers/dockercfg/objects/image.h"
#include "controllers/dockercfg/objects/payload.h"
#include "controllers/kmssecrets/template/template.h"
#include "controllers/kustomizations/cel/cel.h"
#include "controllers/kustomizations/fetch/archive.h"
#include "controllers/kustomizations/postbuild/expansion.h"
#include "controllers/kustomizations/source/ignorerules.h"
#include "controllers/pods/consul/tokens.h"
#include "controllers/pods/mapping/mapping.h"
#include "core/kube/config/contextconfig.h"
#include "core/kube/config/proxy.h"
#include "core/kube/watch/watchframes.h"
#include "core/objects/kinds.h"
#include "core/yaml/reader.h"
#include "core/yaml/writer.h"

#include <KCompressionDevice>
#include <QBuffer>
#include <QCryptographicHash>
#include <QJsonArray>

#include "core/kube/protobuf/shapes.h"
#include "core/kube/watch/listsplitter.h"
#include <numeric>

using namespace Pilothouse;

namespace {

void require(bool holds, const char *promise)
{
    if (!holds)
        qFatal("Broken: %s", promise);
}

QJsonObject json(const QByteArray &text)
{
    return QJsonDocument::fromJson(text).object();
}

void frames(const QByteArray &input)
{
    FrameSplitter splitter;
    QByteArray joined;
    const qsizetype piece = 1 + (input.size() % 61);
    for (qsizetype at = 0; at < input.size(); at += piece)
        joined += splitter.feed(input.mid(at, piece)).value();
    require(joined == FrameSplitter().feed(input), "frames do not depend on how the network cuts them");

    for (const ObjectParser parse : {&parseAs<Object>, &parseAs<Pod>}) {
        for (const WatchEvent &event : parseFrames(joined, podKind, parse).events)
            require(event.object != nullptr, "an event has an object");
        if (const Result<ListPage> page = parseListPage(input, podKind, parse))
            require(!page->objects.contains(nullptr), "a list has only objects");
    }

    ListSplitter list(podKind);
    QByteArrayList items;
    for (qsizetype at = 0; at < input.size(); at += piece)
        items += list.feed(input.mid(at, piece)).value().texts;
    const Result<PageText> whole = splitListPage(input, podKind);
    require(whole ? list.finish() && items == whole->items.texts : !list.finish(), "nor do the items of a list");
    const QByteArray text = Protobuf::asJson(input, Protobuf::podShape());
    require(text.isEmpty() || parseAs<Pod>(podKind, text), "what protobuf becomes is JSON");
}

void kubeconfig(const QByteArray &input)
{
    const Kubeconfig parsed = Kubeconfig::parse(input, "/nowhere/config").value_or(Kubeconfig());
    for (const ClusterEntry &cluster : parsed.clusters) {
        QProcessEnvironment environment;
        environment.insert("HTTPS_PROXY", cluster.proxyUrl);
        environment.insert("NO_PROXY", cluster.tlsServerName);
        std::ignore = proxyFor(QUrl(cluster.server), {}, environment);
    }
    if (const Result<ContextConfig> found = ContextConfig::fromUntrusted(input)) {
        const UserEntry &user = found->user;
        const QString files = user.tokenFile + user.certificate.file + user.key.file + found->cluster.authority.file;
        require(!user.exec && files.isEmpty(), "a kubeconfig from a cluster runs no program and reads no file");
    }
}

void yaml(const QByteArray &input)
{
    const auto documents = Yaml::read(input);
    if (!documents) {
        require(documents.error().message.startsWith("line "), "an error names its line");
        return;
    }
    for (const Yaml::Document &document : *documents) {
        const auto again = Yaml::read(Yaml::write(document.value).toUtf8());
        // As JSON text, in which a float of 18 digits and the integer that it is printed as are the same.
        const auto text = [](const QJsonValue &value) { return QJsonDocument(QJsonArray{value}).toJson(); };
        require(again && again->size() == 1 && text(again->first().value) == text(document.value),
                "what is written reads back");
    }
}

void substitution(const QByteArray &input)
{
    const QString text = QString::fromUtf8(input);
    const QMap<QString, QString> variables{{"name", "Café/a.b.c"}, {"empty", ""}, {"two", "2"}, {"wide", "𝄞𝄞"}};
    const auto lax = Flux::expand(text, variables, Flux::Strictness::None);
    const auto strict = Flux::expand(text, variables, Flux::Strictness::AllButDefaults);
    require(!strict || (lax && lax->text == strict->text), "strictness only refuses");
    require(text.contains('$') || (lax && lax->text == text), "text with no dollar stays as it is");
    std::ignore = Flux::variablesNamedIn(text);
}

void goTemplate(const QByteArray &input)
{
    const QByteArray secret = "s3cr3t-Ü-marker";
    const QMap<QString, QByteArray> values{{"USER", secret}, {"EMPTY", ""}, {"JSON", R"({"a":[1,2.5,null],"b":"c"})"}};
    const Result<QByteArray> output = Kms::Template::render(input, values, "/shop");
    require(output || output.error().message.startsWith("line "), "an error names its line");
    require(output || !output.error().text().contains(secret), "an error quotes no value");
    require(!output || output->size() <= 1 << 20, "the output fits in a Secret");
}

void cel(const QByteArray &input)
{
    static const QJsonObject variables = json(R"({"metadata": {"generation": 2, "labels": {"é": "x"}}, "spec": {},
        "status": {"conditions": [{"type": "Ready", "status": "True"}, {"type": "Stalled"}], "ratio": 0.5}})");
    using enum Cel::Verdict::Kind;
    const Cel::Verdict verdict = Cel::test(QString::fromUtf8(input), variables);
    require(verdict.kind == True || verdict.kind == False || !verdict.reason.isEmpty(), "no answer has a reason");
}

/// Each line is "key=value", without Consul's prefix.
PodPtr podAnnotatedWith(const QByteArray &lines)
{
    QJsonObject annotations;
    for (const QString &line : QString::fromUtf8(lines).split('\n'))
        annotations.insert(Consul::keyPrefix + line.section('=', 0, 0), line.section('=', 1));
    QJsonObject pod = json(R"({"status": {"podIP": "10.0.0.1", "hostIP": "192.0.2.1"}, "spec": {"nodeName": "n",
        "serviceAccountName": "web", "containers": [{"name": "app", "ports": [{"name": "http", "containerPort": 80}],
        "livenessProbe": {"httpGet": {"port": 20300}}}]}})");
    const QJsonObject labels{{Consul::keyPrefix + "connect-inject-managed-by", Consul::v1Manager}};
    pod["metadata"] =
        QJsonObject{{"name", "web"}, {"namespace", "shop"}, {"annotations", annotations}, {"labels", labels}};
    return std::make_shared<Pod>(podKind, JsonTree(QJsonDocument(pod).toJson()).root());
}

void annotations(const QByteArray &input)
{
    using namespace Consul;
    static const auto endpoints = std::make_shared<Endpoints>(endpointsKind, json(R"({"metadata": {"name": "web"},
        "subsets": [{"addresses": [{"targetRef": {"kind": "Pod", "name": "web"}}], "ports": [{"port": 80}]}]})"));
    Inputs inputs{podAnnotatedWith(input), {.hasNamespaces = input.size() % 2 == 0}, {}};
    inputs.home = std::make_shared<Namespace>(namespaceKind, QJsonObject());
    inputs.memberships = QList<Membership>{{endpoints, nullptr}};
    for (const Api api : {Api::V1, Api::V2}) {
        inputs.server.api = api;
        const Mapping mapping = mapPod(inputs);
        for (const Entry &entry : mapping.entries)
            require(!entry.id.name.isEmpty(), "an entry has a name");
    }
    for (const auto parse : {&parseDestinations, &parseUpstreams}) {
        for (const auto &destination : parse(*inputs.pod, true).value_or(QList<Consul::Destination>()))
            require(isPort(destination.localPort) && !destination.service.isEmpty(), "a destination is whole");
    }
}

/// No mutation would get past a header's checksum.
QByteArray withChecksumsMended(QByteArray tar)
{
    constexpr qsizetype block = 512;
    for (qsizetype at = 0; at + block <= tar.size(); at += block) {
        if (tar.sliced(at + 257, 5) != "ustar")
            continue;
        tar.replace(at + 148, 8, QByteArray(8, ' '));
        const auto add = [](int sum, char byte) { return sum + static_cast<uchar>(byte); };
        const int sum = std::accumulate(tar.cbegin() + at, tar.cbegin() + at + block, 0, add);
        tar.replace(at + 148, 6, QByteArray::number(sum, 8).rightJustified(6, '0'));
    }
    return tar;
}

QByteArray gzipped(const QByteArray &bytes)
{
    QBuffer buffer;
    KCompressionDevice gzip(&buffer, false, KCompressionDevice::GZip);
    gzip.open(QIODevice::WriteOnly);
    gzip.write(bytes);
    gzip.close();
    return buffer.data();
}

void archive(const QByteArray &input)
{
    for (const QByteArray &bytes : {gzipped(withChecksumsMended(input)), QByteArray("\x1f\x8b" + input)}) {
        const QString digest = QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex();
        const Result<Flux::SourceTree> tree = Flux::unpack(bytes, digest, 1);
        for (const QString &path : tree ? tree->files().keys() : QStringList())
            require(!path.startsWith('/') && !path.split('/').contains(".."), "no path leaves the archive");
    }
}

/// The first line is a path, and the others are patterns.
void ignore(const QByteArray &input)
{
    const QString text = QString::fromUtf8(input);
    const QString path = "apps/" + text.section('\n', 0, 0);
    Flux::IgnoreRules rules;
    rules.add(text.section('\n', 1));
    std::ignore = rules.ignores(path, true);
    std::ignore = Flux::matchesPath(text.section('\n', 1, 1), path);
    rules.add("!*");
    require(!rules.ignores(path, false), "the last match decides");
}

void credentials(const QByteArray &input)
{
    const QString text = QString::fromUtf8(input);
    const Dockercfg::Logins logins = Dockercfg::parsePayload(input).value_or(Dockercfg::Logins());
    std::ignore = Dockercfg::ImageName(text.section(' ', 0, 0)).isCoveredByAny(logins.keys() + text.split(' '));
    if (const auto lifetime = Dockercfg::Lifetime::of("e30." + input.toBase64(QByteArray::Base64UrlEncoding) + ".x"))
        std::ignore = lifetime->renewal();
    if (const auto login = Consul::parseLogin(text))
        require(isNamespaceName(login->pod.namespaceName), "a token's pod is in a namespace");
}

} // namespace

FuzzTarget fuzzTarget(const QByteArray &name)
{
    const QMap<QByteArray, FuzzTarget> targets{
        {"annotations", annotations},
        {"archive", archive},
        {"cel", cel},
        {"credentials", credentials},
        {"frames", frames},
        {"ignore", ignore},
        {"kubeconfig", kubeconfig},
        {"substitution", substitution},
        {"template", goTemplate},
        {"yaml", yaml},
    };
    return targets.value(name);
}
