#!/usr/bin/env python3
"""Prints types.json, given Git clones of kubernetes/api and kubernetes/apimachinery. README.md has the format."""

import functools
import json
import re
import subprocess
import sys

# The release of Kubernetes' libraries in the go.mod of each Flux's kustomize-controller.
RELEASES = {
    "2.2": "v0.28.0",
    "2.3": "v0.30.0",
    "2.4": "v0.31.0",
    "2.5": "v0.32.0",
    "2.6": "v0.33.0",
    "2.7": "v0.34.0",
    "2.8": "v0.35.0",
    "2.9": "v0.36.0",
}
API = "k8s.io/api/"
MACHINERY = "k8s.io/apimachinery/"
# client-go's scheme lacks these.
UNREGISTERED = ("admission", "apidiscovery", "imagepolicy")
PLAIN = {"string": "string", "bool": "bool", "int": "int", "int32": "int", "int64": "int"}
# These write their own JSON. A time is like a pointer, since its zero is null.
SELF_ENCODING = {
    "pkg/api/resource.Quantity": "quantity",
    "pkg/util/intstr.IntOrString": "intOrString",
    "pkg/apis/meta/v1.Duration": "duration",
    "pkg/apis/meta/v1.Time": "*string",
    "pkg/apis/meta/v1.MicroTime": "*string",
    "pkg/apis/meta/v1.FieldsV1": "any",
    "pkg/runtime.RawExtension": "any",
}


def git(clone, *arguments):
    return subprocess.run(["git", "-C", clone, *arguments], check=True, capture_output=True, text=True).stdout


class Package:
    """The type declarations of one Go package. gofmt's layout makes them easy to find."""

    def __init__(self, clone, tag, folder):
        self.declarations = {}
        self.kinds = []
        self.api_version = folder
        for path in git(clone, "ls-tree", "--name-only", tag, folder + "/").split():
            if path.endswith(".go") and not re.search(r"_test\.go|generated", path):
                self.read(git(clone, "show", f"{tag}:{path}"), folder.split("/")[-1])

    def read(self, source, version):
        source = re.sub(r"(^|\s)//.*", "", re.sub(r"(?ms)^\s*/\*.*?\*/", "", source))
        imports = {
            alias or path.split("/")[-1]: path for alias, path in re.findall(r'(\w*)[ \t]*"(k8s\.io/[^"]+)"\n', source)
        }
        for name, body in re.findall(r"(?ms)^type (\w+) (struct ?\{\}|struct \{.*?^\}|(?:= )?\S+)", source):
            self.declarations[name] = (body.removeprefix("= "), imports)
        if group := re.search(r'(?m)^const GroupName = "(.*)"', source):
            self.api_version = f"{group[1]}/{version}".lstrip("/")
            self.kinds = re.findall(r"&(\w+)\{\}", source)


class Release:
    def __init__(self, api, machinery, tag):
        self.clones = {API: api, MACHINERY: machinery}
        self.tag = tag
        self.structs = {}
        for path in git(api, "ls-tree", "-r", "--name-only", tag).split():
            if path.endswith("/register.go") and path.split("/")[0] not in UNREGISTERED:
                package = API + path.removesuffix("/register.go")
                for kind in self.package(package).kinds:
                    if "ObjectMeta" in self.package(package).declarations[kind][0]:
                        self.describe(kind, package, {})

    @functools.cache
    def package(self, path):
        module = API if path.startswith(API) else MACHINERY
        return Package(self.clones[module], self.tag, path.removeprefix(module))

    def describe(self, go_type, package, imports):
        if go_type == "[]byte":
            return "bytes"
        if go_type.startswith("*"):
            return "*" + self.describe(go_type[1:], package, imports).lstrip("*")
        if go_type.startswith("[]"):
            return "[]" + self.describe(go_type[2:], package, imports)
        if go_type.startswith("map["):
            return "{}" + self.describe(go_type.split("]", 1)[1], package, imports)
        if go_type in PLAIN:
            return PLAIN[go_type]
        alias, _, name = go_type.rpartition(".")
        package = imports[alias] if alias else package
        if encoding := SELF_ENCODING.get(f"{package.removeprefix(MACHINERY)}.{name}"):
            return encoding
        body, imports = self.package(package).declarations[name]
        if not body.startswith("struct"):
            return self.describe(body, package, imports)
        name = f"{self.package(package).api_version}.{name}"
        if name not in self.structs:
            self.structs[name] = {}
            for line in filter(str.strip, body.splitlines()[1:-1]):
                self.structs[name] |= self.fields(line, package, imports)
        return name

    def fields(self, line, package, imports):
        """One field, or all those of a struct that is inlined."""
        declaration, _, tags = line.partition("`")
        words = declaration.split()
        tag = re.search(r'json:"([^"]*)"', tags)
        key, *options = (tag[1] if tag else "").split(",")
        described = self.describe(words[-1], package, imports)
        if not key and len(words) == 1:
            return self.structs[described]
        if "omitzero" in options and described != "*string":
            sys.exit(f"omitzero is understood only on a time: {line}")
        # To Go, a struct is never empty.
        can_be_empty = described in (*PLAIN.values(), "bytes") or described[0] in "[{" or words[-1][0] == "*"
        is_omitted = "omitzero" in options or ("omitempty" in options and can_be_empty)
        return {key or words[0]: described + ("?" if is_omitted else "")}


def main(api, machinery):
    sections = []
    before = {}
    for flux, tag in RELEASES.items():
        now = Release(api, machinery, tag).structs
        changed = sorted(name for name in before | now if before.get(name) != now.get(name))
        lines = [f'"{name}":{json.dumps(now.get(name), separators=(",", ":"))}' for name in changed]
        sections.append(f'{{"flux":"{flux}","structs":{{\n' + ",\n".join(lines) + "\n}}")
        before = now
    print("[" + ",\n".join(sections) + "]")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 3 else sys.exit(__doc__)
