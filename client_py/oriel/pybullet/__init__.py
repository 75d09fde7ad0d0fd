"""Shows a PyBullet simulation in an Oriel scene: see docs/simulators.md.

mirror = oriel.pybullet.Mirror()
mirror.sync()  # after each step
"""

from .mirror import Mirror

__all__ = ["Mirror"]
