"""A real Kokkos application to measure: peclet-dem-cu13, from PyPI, with 20,000 falling spheres.

`particles.py STEPS` makes so many steps. In a paired benchmark it takes turns, as turns.h does.
"""
import os
import struct
import sys
import time

import numpy
from peclet import dem

simulation = dem.Simulation(capacity=40000)
simulation.initialize_shape("sphere", 0.5)
simulation.set_global_scale(0.01)
simulation.set_domain(extent=(0.5, 0.5, 0.5), origin=(0, 0, 0), periodic=(True, True, False))
simulation.set_positions(0.5 * numpy.random.default_rng(1).random((20000, 3), dtype=numpy.float32))
simulation.set_gravity((0, 0, -9.81))
simulation.set_dt(1e-4)

if "BENCH_SOCKET" in os.environ:
    socket = int(os.environ["BENCH_SOCKET"])
    os.sched_setaffinity(0, {int(os.environ["BENCH_CPU"])})
    while request := os.read(socket, 8):
        (steps,) = struct.unpack("l", request)
        simulation.step(1)
        before = time.perf_counter_ns()
        simulation.step(steps)
        os.write(socket, struct.pack("d", (time.perf_counter_ns() - before) / steps))
else:
    simulation.step(int(sys.argv[1]))
simulation.get_positions()
