# shellcheck shell=bash

# Below the range from which the kernel picks ports for outgoing connections.
free_port() {
    local port
    while port=$((12000 + SRANDOM % 20000)) && (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do :; done
    echo "$port"
}
