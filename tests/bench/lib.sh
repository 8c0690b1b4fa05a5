# shellcheck shell=bash
# What the benchmarks on a real API server share. Each runs in a scratch folder, which goes with all that it started.

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scripts=$here/../../scripts
scratch=$(mktemp -d)
cd "$scratch" || exit
trap 'jobs -p | xargs -r kill 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT
unset "${!CONSUL_@}"
export KUBECONFIG=$scratch/kubeconfig KUBECACHEDIR=$scratch/cache QT_QPA_PLATFORM=offscreen
export XDG_CONFIG_HOME=$scratch/config XDG_STATE_HOME=$scratch/state

# Starts a server in the background, and leaves the first line that it prints in REPLY.
serve() {
    local pipe
    pipe=$(mktemp --dry-run --tmpdir="$scratch")
    mkfifo "$pipe"
    "$@" >"$pipe" &
    exec {output}<"$pipe"
    read -r -u "$output"
}

# Arguments go to scripts/control-plane.
start_cluster() {
    serve "$scripts/control-plane" "$scratch" "$@"
    control_plane=$!
    server=$(kubectl config view --output 'jsonpath={.clusters[0].cluster.server}')
}

# Leaves in REPLY a port at which the API server speaks plain HTTP, for a relay to pass requests to.
start_plain_proxy() {
    serve kubectl proxy --port 0
    REPLY=${REPLY##*:}
}

# A kubeconfig for a relay at that port.
kubeconfig_through() {
    sed -E "s|server: .*|server: http://127.0.0.1:$1|; /-data:/d; s|^  user:|  user: {}|" "$scratch/kubeconfig"
}

# request METHOD PATH JSON, in the form of curl's configuration, for send.
request() {
    printf 'next\nurl = "%s/%s"\nrequest = %s\ndata = %s\n' "$server" "$2" "$1" "${3//[$' \n']/}"
    printf '%s\n' 'header = "Content-Type: application/json"' 'output = /dev/null' 'noproxy = "*"' fail \
        'cacert = ca.crt' 'cert = admin.crt' 'key = admin.key'
}

send() {
    tail -n +2 | curl --disable --no-progress-meter --fail-early --parallel --parallel-max 8 --config -
}

# Those names, each with the account "app".
create_namespaces() {
    local name
    for name in "$@"; do
        request POST api/v1/namespaces "{\"metadata\": {\"name\": \"$name\"}}"
    done | send
    for name in "$@"; do
        request POST "api/v1/namespaces/$name/serviceaccounts" '{"metadata": {"name": "app"}}'
    done | send
}

# for_each_pod COUNT METHOD SUFFIX
for_each_pod() {
    local i body template
    template=$(tr -d ' \n' <"$here/pod.json")
    for ((i = 0; i < $1; i++)); do
        body=${template//NUMBER/$i}
        body=${body//TEAM/$((i / 100))}
        request "$2" "api/v1/namespaces/team-$((i / 100))/pods${3/NUMBER/$i}" "${body//SLOT/$((i % 100))}"
    done | send
}

# That many running pods like pod.json: all in the mesh, a hundred to a namespace. pods.json lists them.
create_pods() {
    local teams
    mapfile -t teams < <(seq --format team-%g 0 $((($1 - 1) / 100)))
    create_namespaces "${teams[@]}"
    for_each_pod "$1" POST ""
    for_each_pod "$1" PUT /app-NUMBER/status
    kubectl get --raw /api/v1/pods >pods.json
}

# For that many seconds. From here on the servers give way to the window, which would not share a machine with them.
start_churn() {
    ps -L --format tid= --ppid "$control_plane" | xargs renice --priority 10 >/dev/null
    serve nice churner "$scratch" "$1" "${RATE:-200}"
}

microseconds() {
    echo "${EPOCHREALTIME/[.,]/}"
}

# measure NAME COMMAND... adds the seconds and the peak kilobytes of the command to the file of that name.
measure() {
    command time --append --output "$scratch/$1" --format '%e %M' "${@:2}" >/dev/null
}

# median NAME COLUMN
median() {
    cut -d ' ' -f "$2" "$scratch/$1" | sort -n | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'
}

# row TITLE NAME
row() {
    printf '%-46s %6s s %6s MiB\n' "$1" "$(median "$2" 1)" $(($(median "$2" 2) / 1024))
}

probe() {
    STARTED=${EPOCHREALTIME/[.,]/} window-probe "$@" 2> >(grep -v propagateSizeHints >&2)
}
