"""Shows a MuJoCo model in an Oriel scene: see docs/simulators.md.

mirror = oriel.mujoco.Mirror(model)
mirror.sync(data)  # after each step
"""

from .mirror import Mirror

__all__ = ["Mirror"]
