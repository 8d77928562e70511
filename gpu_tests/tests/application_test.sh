#!/usr/bin/env bash
# A published Kokkos application, PennyLane's simulator, gives the same result under our tools.
. tests/harness/harness.sh

prefix=$root/packaging/prefix
export OMP_NUM_THREADS=1 OMP_PROC_BIND=false

application=("${PYTHON:?name a Python that has pennylane-lightning-kokkos}" -c '
import pennylane as qml

@qml.qnode(qml.device("lightning.kokkos", wires=10))
def circuit():
    for step in range(200):
        qml.RY(0.1 * step, step % 10)
        qml.CNOT([step % 10, (step + 1) % 10])
    return qml.expval(qml.PauliZ(0))

print(float(circuit()).hex())')

test_results_stand_and_nothing_is_found() {
    expect_status 0 "${application[@]}"
    local alone
    alone=$(<stdout)

    expect_status 0 "$prefix/bin/devcheck" run --strict --json all.json -- "${application[@]}"
    expect_equal "$(<stdout)" "$alone"
    expect_json all.json '[.verdict, .findings, .events > 800]' '["clean",[],true]'

    # The checker stands behind the sampler here, and so judges what that passes on.
    mkdir run
    KOKKOS_TOOLS_LIBS="$prefix/lib/libdevcheck_sampler.so;$prefix/lib/libdevcheck.so" \
        KOKKOS_TOOLS_SAMPLER_SKIP=9 DEVCHECK_OUT=run expect_status 0 "${application[@]}"
    expect_equal "$(<stdout)" "$alone"
    expect_status 0 "$prefix/bin/devcheck" report --strict --json tenth.json run
    expect_json tenth.json '[.findings, .events >= 80, .events < 200]' '[[],true,true]'
}

run_tests
