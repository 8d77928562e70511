"""A small circuit on PennyLane's Lightning, a quantum simulator that is built on Kokkos for HIP."""
from pennylane_lightning import lightning_amdgpu_ops as lightning

QUBITS = 10

state = lightning.StateVectorC128(QUBITS)
state.Hadamard([0], False, [])
for wire in range(1, QUBITS):
    state.CNOT([0, wire], False, [])
    state.RX([wire], False, [0.1 * wire])
measurements = lightning.MeasurementsC128(state)
measurements.expval("PauliZ", [0])
assert len(measurements.probs([0, 1])) == 4
