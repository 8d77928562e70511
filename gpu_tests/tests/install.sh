# shellcheck shell=bash
. gpu_tests/sim/sim.sh

# install_on cuda|hip COUNT: sets $gpu_tests to a moved copy, on a simulated node. Only that vendor's
# scenario is kept, since the others would look for real GPUs.
# shellcheck disable=SC2034,SC2154 # the harness sets root
install_on() {
    cp -rL "$root/packaging/prefix" 'moved prefix'
    chmod -R u+w 'moved prefix'
    gpu_tests="$PWD/moved prefix/lib/devcheck/gpu_tests/gpu_tests"
    find "${gpu_tests%/*}" -name 'scenario_*' ! -name "scenario_$1" -delete
    simulate "$1" "$2"
}
