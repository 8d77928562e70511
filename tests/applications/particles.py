"""A few steps of peclet-dem, a discrete-element code that is built on Kokkos for CUDA."""
import numpy
from peclet import dem

simulation = dem.Simulation(capacity=2000)
simulation.initialize_shape("sphere", 0.5)
simulation.set_global_scale(0.01)
simulation.set_domain(extent=(0.2, 0.2, 0.2), origin=(0, 0, 0), periodic=(True, True, False))
simulation.set_positions(0.2 * numpy.random.default_rng(1).random((500, 3), dtype=numpy.float32))
simulation.set_gravity((0, 0, -9.81))
simulation.set_dt(1e-4)
simulation.step(5)
assert simulation.get_positions().shape == (500, 3)
