#!/usr/bin/env bash
# names.sh DEVCHECK UNIT.cpp: times `devcheck report` on 1,000 findings of 10 frames each, which are
# spread over every translation unit of a binary of 500 MB.
set -euo pipefail
devcheck=$(realpath "$1") source=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# With its symbols local and its groups gone, the linker keeps every copy.
g++ -O2 -g -fno-gnu-unique -c "$source" -o unit.o
objcopy --wildcard --keep-global-symbol=none --remove-section=.group unit.o
echo 'int main() {}' | g++ -x c++ -c - -o main.o
g++ main.o unit.o -o one
g++ main.o unit.o unit.o -o two
copies=$((500000000 / ($(stat -c %s two) - $(stat -c %s one)) + 1))
mapfile -t units < <(yes unit.o | head -n "$copies")
g++ -Wl,--build-id main.o "${units[@]}" -o app

# A frame is the middle of a function. Each stack has one call site and nine callers from all over.
mkdir run
nm -n -S --radix=d app | awk '$3 == "t" { print $1 + int($2 / 2), ($4 ~ /call_site/) }' |
    jq -nRr --arg app "$work/app" --arg id "$(readelf -n app | awk '/Build ID/ { print $3 }')" '
    [inputs | split(" ") | map(tonumber)] as $all | [$all[] | select(.[1] == 1)] as $sites |
    def frame($list; $n): {module: $app, build_id: $id, offset: $list[$n % ($list | length)][0]};
    range(10) as $pid | [
        {record: "process", format: 1, job: null, host: "node", pid: ($pid + 1), interface: 20240906,
         witness: "none", virtual: false, repair: false, forbid_default_instance: true, program: $app},
        (range(100) as $i | ($pid * 100 + $i) as $n |
            {record: "stack", site: ($i + 1), frames: [frame($sites; $n * ($sites | length) / 1000 | floor),
                                                       frame($all; ($n * 9 + range(9)) * 7919)]},
            {record: "finding", rule: "default-instance", index: $i, count: 1, call: "fence",
             label: "fence \($n)", region: null, reported: 33554433, expected: null, ordinal: null,
             stream: null, expected_stream: null, site: ($i + 1)})
    ][] | "run/node.\($pid + 1).0.jsonl\t\(tojson)"' | awk -F '\t' '{ print $2 >$1 }'

echo "$(($(stat -c %s app) / 1000000)) MB in $copies units"
TIMEFORMAT='report: %R s, of which %U s user and %S s system'
time "$devcheck" report run --json report.json >/dev/null || true
jq -r '[.findings[].stack[]] | "\(length) frames, \(map(select(.line)) | length) with a line"' report.json
